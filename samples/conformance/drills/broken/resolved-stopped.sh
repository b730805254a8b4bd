# resolv.conf names the stub of a systemd-resolved that was stopped.
cause=resolv-local-server-absent
blames='127.0.0.53'

. /srv/services.sh

build() {
  serve systemd-resolved /etc/systemd/resolved.conf.d/site.conf <<END
[Resolve]
DNS=10.0.0.53
END
  systemctl stop systemd-resolved
  rm /etc/resolv.conf
  nameservers 127.0.0.53
}
