# The masquerade rule is for another range than the bridge has, so no reply finds its way back.
cause=masquerade-missing
blames='ip saddr 172.30.4.0/24'

masquerade() { nft add rule ip guests out ip saddr "$1" oifname eth0 masquerade; }

build() {
  container vmbr1 172.30.5 10.0.0.53
  nft 'table ip guests { chain out { type nat hook postrouting priority srcnat; }; }'
  masquerade 172.30.4.0/24
}

mend() { as_advised; }
