# A cluster whose kube-proxy writes nftables rules.
. /srv/cluster.sh

build() { cluster nftables; }
