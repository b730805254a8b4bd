# Forwarding was turned off under a running container.
cause=ip-forward-off
blames=0

build() {
  container docker0 172.17.0 10.0.0.53
  iptables -t nat -A POSTROUTING -s 172.17.0.0/24 ! -o docker0 -j MASQUERADE
  sysctl -w net.ipv4.ip_forward=0
}

mend() { sysctl -w net.ipv4.ip_forward=1; }
