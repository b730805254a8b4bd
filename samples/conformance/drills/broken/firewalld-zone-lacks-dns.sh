# The container asks its host's dnsmasq, over a bridge whose zone lacks the dns service.
cause=dns-packet-dropped
blames='reject with icmpx admin-prohibited'
cites='services: dhcpv6-client mdns samba-client ssh'

build() {
  container br0 10.89.0 10.89.0.1
  dnsmasq --conf-file=/dev/null --interface=br0 --except-interface=lo --bind-interfaces --user=root --group=root
  start_firewalld
  firewall-cmd --zone=internal --add-interface=br0
}

mend() { as_advised; }
