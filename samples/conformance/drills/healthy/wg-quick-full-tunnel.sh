# Everything goes through a tunnel that reaches the nameserver, under strict reverse-path filtering.
build() {
  sysctl -w net.ipv4.conf.all.rp_filter=1
  wireguard 0.0.0.0/0
}
