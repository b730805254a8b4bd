# Every chain drops by default, and admits just what a lookup needs, over both families.
build() {
  nft -f - <<'END'
table inet filter {
  set services { type inet_proto . inet_service; elements = { udp . 53, tcp . 53, tcp . 443 } }
  chain discovery {
    icmpv6 type { nd-neighbor-solicit, nd-neighbor-advert, nd-router-advert } ip6 hoplimit 255 accept
  }
  chain input {
    type filter hook input priority filter; policy drop
    ct state vmap { established : accept, related : accept, invalid : drop }
    iif lo accept
    meta l4proto ipv6-icmp jump discovery
  }
  chain forward { type filter hook forward priority filter; policy drop; }
  chain output {
    type filter hook output priority filter; policy drop
    oif lo accept
    meta l4proto ipv6-icmp jump discovery
    meta l4proto . th dport @services accept
  }
}
END
  ipv6
  nameservers 2001:db8:53::53 10.0.0.53
}
