# The DNS Service leads to a port on which CoreDNS does not listen.
. /srv/cluster.sh
cause=cluster-dns-no-endpoints
blames=5353

build() {
  cluster iptables
  kube_dns kube-dns | sed 's/protocol: UDP/&, targetPort: 5353/' | apply
  wait_for fails look_up
}

mend() { kube_dns kube-dns | apply; }
