# NetworkManager hands systemd-resolved a leased link, and a second link for one domain.

. /srv/services.sh

build() {
  dhcp_server
  cable eth1 lab 192.168.20
  ip addr flush dev eth1
  denying_server 192.168.20.1
  serve systemd-resolved /etc/systemd/resolved.conf.d/site.conf <<END
[Resolve]
DNSOverTLS=opportunistic
END
  install_service NetworkManager
  connection eth0 method=auto
  connection eth1 method=manual address1=192.168.20.20/24 'dns=192.168.20.1;' 'dns-search=~lab.example;'
  systemctl start NetworkManager
}
