# A mark sends queries out by eth1. The replies have no mark, so strict reverse-path filtering expects them on eth0.
cause=reverse-path-drop
blames='rp_filter = 1'

build() {
  cable eth1 lan1 192.168.20
  iptables -t mangle -A OUTPUT -p udp --dport 53 -j MARK --set-mark 2
  iptables -t nat -A POSTROUTING -o eth1 -j MASQUERADE
  ip rule add fwmark 2 lookup 2
  ip route add default via 192.168.20.1 table 2
  sysctl -w net.ipv4.conf.all.rp_filter=1
}

mend() { sysctl -w net.ipv4.conf.eth1.rp_filter=2; }
