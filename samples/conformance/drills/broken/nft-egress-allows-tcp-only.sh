# An output chain that drops by default lets DNS out over TCP alone.
cause=dns-packet-dropped
blames='hook output priority filter; policy drop'

build() {
  cat >/etc/nftables.conf <<'END'
flush ruleset
define web = { 80, 443 }
table inet filter {
  chain output {
    type filter hook output priority filter; policy drop;
    oif lo accept
    ct state established,related accept
    tcp dport { 53, $web } accept
    udp dport { 123 } accept
  }
}
END
  nft -f /etc/nftables.conf
}

mend() {
  sed -i 's/{ 123 }/{ 53, 123 }/' /etc/nftables.conf
  nft -f /etc/nftables.conf
}
