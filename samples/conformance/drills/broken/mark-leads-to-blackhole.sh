# nftables marks DNS for a routing table that holds nothing but a blackhole since its tunnel went away.
cause=dns-no-route
blames='fwmark 0x35 lookup 100'
cites='blackhole default table 100'

build() {
  nft 'table ip split { chain out { type route hook output priority mangle; udp dport 53 meta mark set 0x35; }; }'
  ip rule add fwmark 0x35 lookup 100
  ip route add blackhole default table 100
}

mend() { ip route replace default via 192.168.10.1 table 100; }
