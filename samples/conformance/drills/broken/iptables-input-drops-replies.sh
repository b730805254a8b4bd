# The input policy drops, and no rule lets the replies of the machine's own queries in.
cause=dns-packet-dropped
blames=(':INPUT DROP' 'hook input priority filter; policy drop')

build() {
  iptables -A INPUT -i lo -j ACCEPT
  iptables -A INPUT -p tcp --dport 22 -j ACCEPT
  iptables -P INPUT DROP
}

mend() { as_advised; }
