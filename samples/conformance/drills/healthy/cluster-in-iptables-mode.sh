# A cluster whose kube-proxy writes iptables rules.
. /srv/cluster.sh

build() { cluster iptables; }
