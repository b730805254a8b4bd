# firewalld masquerades, but no policy lets the bridge's zone reach the uplink's.
cause=dns-packet-dropped
blames='reject with icmpx admin-prohibited'
cites='target: default'

build() {
  container br0 10.77.0 10.0.0.53
  start_firewalld
  firewall-cmd --permanent --zone=internal --add-interface=br0
  firewall-cmd --permanent --zone=external --add-interface=eth0
  firewall-cmd --reload
}

mend() { as_advised; }
