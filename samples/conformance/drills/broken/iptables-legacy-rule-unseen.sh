# The rule is in the legacy backend, where neither iptables -S nor nft shows it.
cause=iptables-backend-split
blames=('-A OUTPUT -d 10.0.0.0/8 -j REJECT' 'iptables-legacy tables present')

build() {
  iptables-nft -A OUTPUT -p udp --dport 53 -j ACCEPT
  iptables-legacy -A OUTPUT -d 10.0.0.0/8 -j REJECT
}

mend() { iptables-legacy -F; }
