# Queries leave by eth0 and replies come back by eth1, where strict reverse-path filtering drops them.
cause=reverse-path-drop
blames='rp_filter = 1'

build() {
  cable eth1 lan1 192.168.20
  ip route replace default via 192.168.10.1 src 192.168.20.20
  sysctl -w net.ipv4.conf.all.rp_filter=1
}

mend() { sysctl -w net.ipv4.conf.eth1.rp_filter=2; }
