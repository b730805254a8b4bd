# DNS may go only to the resolvers in a set, which still lists the old ones.
cause=dns-packet-dropped
blames='th dport 53 reject'

build() {
  nft -f - <<'END'
table inet egress {
  set resolvers { type ipv4_addr; flags interval; elements = { 10.0.1.0/24, 10.0.0.2-10.0.0.9 } }
  chain output {
    type filter hook output priority 0
    ip daddr @resolvers accept
    meta l4proto { tcp, udp } th dport 53 reject
  }
}
END
}

mend() { as_advised; }
