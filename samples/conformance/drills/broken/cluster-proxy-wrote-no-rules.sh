# kube-proxy is not running, and its rules are gone.
. /srv/cluster.sh
cause=service-not-translated
blames=(iptables nat PREROUTING)

build() {
  cluster iptables
  stop kube-proxy
  $programs/kube-proxy --cleanup
}

mend() { proxy iptables; }
