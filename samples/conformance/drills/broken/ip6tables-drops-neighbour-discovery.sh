# The input policy drops ICMPv6, so the gateway's address is never found.
cause=neighbour-discovery-dropped
blames=(':INPUT DROP' 'hook input priority filter; policy drop')

build() {
  ip6tables -A INPUT -i lo -j ACCEPT
  ip6tables -A INPUT -m conntrack --ctstate RELATED,ESTABLISHED -j ACCEPT
  ip6tables -P INPUT DROP
  ipv6
  nameservers 2001:db8:53::53
}

mend() { as_advised; }
