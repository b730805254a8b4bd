# Each uplink has its own table under strict reverse-path filtering, and a spare link is unplugged.
build() {
  cable eth1 lan1 192.168.20
  cable eth2 lan2 192.168.30
  outside ip link set lan2 down
  ip route add default via 192.168.20.1 table 20
  ip route add default via 192.168.30.1 metric 200
  ip rule add from 192.168.20.20 lookup 20
  sysctl -w net.ipv4.conf.all.rp_filter=1
}
