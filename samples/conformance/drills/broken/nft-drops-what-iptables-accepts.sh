# iptables accepts the query, but a VPN's kill switch was left behind in a later nftables chain.
cause=dns-packet-dropped
blames='oifname != "tun0" drop'

build() {
  iptables -A OUTPUT -p udp --dport 53 -j ACCEPT
  nft -f - <<'END'
table inet killswitch {
  chain output {
    type filter hook output priority 10
    oif lo accept
    oifname != "tun0" drop
  }
}
END
}

mend() { as_advised; }
