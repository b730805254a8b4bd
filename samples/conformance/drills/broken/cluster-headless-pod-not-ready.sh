# A headless Service has no records while its only pod is not ready.
. /srv/cluster.sh
name=queue.prod.svc.cluster.local
cause=name-pods-unpublished
blames=(queue False false 0/1)

build() {
  cluster iptables
  {
    service prod queue 'clusterIP: None, selector: {k8s-app: queue}, ports: [{port: 5672}]'
    pod prod queue-0 queue web2 10.244.1.3 unready
  } | apply
}

mend() { pod prod queue-0 queue web2 10.244.1.3 ready | apply; }
