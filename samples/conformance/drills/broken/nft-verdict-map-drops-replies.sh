# A verdict map sends what comes in on eth0 to a chain that does not know of established connections.
cause=dns-packet-dropped
blames='log prefix "lan: " drop'

build() {
  nft -f - <<'END'
table inet filter {
  chain from_lan {
    meta l4proto . th dport { tcp . 22, udp . 53 } accept
    log prefix "lan: " drop
  }
  chain input {
    type filter hook input priority filter
    iifname vmap { "lo" : accept, "eth0" : jump from_lan }
    ct state established,related accept
  }
}
END
}

mend() { as_advised; }
