# systemd-resolved asks only over TLS, which the company's server does not speak.
cause=resolved-tls-fails
blames=(DNSOverTLS=yes +DNSOverTLS)
cites=DNSOverTLS=yes

. /srv/services.sh

build() {
  serve systemd-resolved /etc/systemd/resolved.conf.d/site.conf <<END
[Resolve]
DNS=10.0.0.53
DNSOverTLS=yes
END
}
