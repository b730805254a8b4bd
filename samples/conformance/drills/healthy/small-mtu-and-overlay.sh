# Both ends agree on a small MTU, so the large answer comes in fragments. A VXLAN device offloads its checksums.
name=big.corp.example

build() {
  ip link set eth0 mtu 1000
  outside ip link set lan mtu 1000
  echo 'options edns0' >>/etc/resolv.conf
  ip link add flannel.1 up type vxlan id 1 dev eth0 dstport 8472
  ip addr add 10.244.0.0/32 dev flannel.1
}
