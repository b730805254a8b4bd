# The configuration was written for Docker, and nginx now runs on the machine itself.
cause=client-resolver-differs
blames='resolver 127.0.0.11'

build() { start_nginx 127.0.0.11; }
look_up() { curl -fs http://127.0.0.1/; }
complain() { tail -1 /var/log/nginx/error.log; }
reload() { nginx -s reload; }
