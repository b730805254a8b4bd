# Both address families, and no firewall.
build() {
  ipv6
  nameservers 10.0.0.53 2001:db8:53::53
}
