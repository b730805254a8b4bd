# One profile's negative priority keeps the other's server out of resolv.conf.

. /srv/services.sh

build() {
  cable eth1 lab 192.168.20
  ip addr flush dev eth1
  install_service NetworkManager
  connection eth0 method=manual address1=192.168.10.20/24,192.168.10.1 'dns=10.0.0.53;' dns-priority=-50
  connection eth1 method=manual address1=192.168.20.20/24 'dns=192.168.20.1;'
  systemctl start NetworkManager
}
