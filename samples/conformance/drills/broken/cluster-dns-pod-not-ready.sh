# The only DNS pod is not ready, and kube-proxy's nftables rules reject its Service.
. /srv/cluster.sh
cause=cluster-dns-no-endpoints
blames=(False false 0/1 10.244.0.129)

build() {
  cluster nftables
  dns_pod coredns-1 kube-dns web1 10.244.0.129 unready | apply
  wait_for fails look_up
}

mend() { dns_pod coredns-1 kube-dns web1 10.244.0.129 ready | apply; }
