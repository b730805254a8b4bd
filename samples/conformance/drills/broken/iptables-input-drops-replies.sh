# The input policy drops, and no rule lets the replies of the machine's own queries in.
cause=dns-packet-dropped
blames=':INPUT DROP'

build() {
  iptables -A INPUT -i lo -j ACCEPT
  iptables -A INPUT -p tcp --dport 22 -j ACCEPT
  iptables -P INPUT DROP
}

mend() { iptables -I INPUT -m conntrack --ctstate ESTABLISHED,RELATED -j ACCEPT; }
