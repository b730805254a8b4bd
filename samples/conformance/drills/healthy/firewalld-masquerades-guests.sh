# firewalld trusts a bridge, and masquerades its guest.
build() {
  container virbr0 192.168.122 10.0.0.53
  start_firewalld
  firewall-cmd --zone=trusted --add-interface=virbr0
  firewall-cmd --zone=external --add-interface=eth0
}
