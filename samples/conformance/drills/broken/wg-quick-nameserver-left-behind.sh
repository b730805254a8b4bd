# The tunnel went away without wg-quick down, so its nameserver stays.
cause=resolv-vpn-left-behind
blames='nameserver 10.64.0.1'
value=10.0.0.53

build() {
  wireguard 10.64.0.0/24
  sed -i '/^Address/a DNS = 10.64.0.1' /etc/wireguard/wg0.conf
  nameservers 10.64.0.1
  ip link delete wg0
  outside ip link delete vpn
}

complain() {
  echo 'Since the VPN dropped:'
  curl -sS "http://$name/"
}
