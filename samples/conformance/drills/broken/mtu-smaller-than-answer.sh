# eth0 has a smaller MTU than the far end of its cable, and drops a large EDNS answer on receipt.
cause=dns-reply-too-large
blames='mtu 1000'
name=big.corp.example

build() {
  ip link set eth0 mtu 1000
  echo 'options edns0' >>/etc/resolv.conf
}

mend() { ip link set eth0 mtu 1500; }
