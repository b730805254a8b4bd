# The DNS Service selects a label that no pod has, so kube-proxy rejects its queries.
. /srv/cluster.sh
cause=cluster-dns-no-endpoints
blames=('k8s-app: coredns' 'k8s-app=coredns' '<none>')

build() {
  cluster iptables
  kube_dns coredns | apply
  wait_for fails look_up
}

mend() { kube_dns kube-dns | apply; }
