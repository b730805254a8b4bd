# The node's own nftables drop what kube-proxy's iptables rules let through.
. /srv/cluster.sh
cause=dns-packet-dropped
blames='hook forward priority filter; policy drop'

build() {
  cluster iptables
  nft 'table inet node { chain forward { type filter hook forward priority 0; policy drop; ct state established accept; }; }'
}

mend() { nft insert rule inet node forward ip saddr 10.244.0.0/16 accept; }
