# wg-quick sends everything into a tunnel whose far end cannot reach the office's nameserver.
cause=nameserver-captured
blames='not from all fwmark 0xca6c lookup 51820'

build() {
  wireguard 0.0.0.0/0
  outside iptables -A INPUT -i vpn -d 10.0.0.53 -j DROP
}

mend() { as_advised; }
