# An inet chain was written with IPv4 in mind, and admits no more of ICMPv6 than ping.
cause=neighbour-discovery-dropped
blames='hook input priority filter; policy drop'

build() {
  nft -f - <<'END'
table inet filter {
  chain input {
    type filter hook input priority filter; policy drop
    iif lo accept
    ct state established,related accept
    icmp type echo-request accept
    icmpv6 type echo-request accept
  }
}
END
  ipv6
  nameservers 2001:db8:53::53
}

mend() { as_advised; }
