# ufw's defaults, with the rules that Docker puts before them, and an idle bridge that has no carrier.
build() {
  container docker0 172.17.0 10.0.0.53
  ip link add br-5c1e9a7d20f3 up type bridge
  ip addr add 172.18.0.1/16 dev br-5c1e9a7d20f3
  start_ufw
  iptables -I FORWARD -i docker0 ! -o docker0 -j ACCEPT
  iptables -I FORWARD -o docker0 -m conntrack --ctstate RELATED,ESTABLISHED -j ACCEPT
  iptables -t nat -A POSTROUTING -s 172.17.0.0/24 ! -o docker0 -j MASQUERADE
}
