package dev.whydns.parsers.needed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.kubernetes.NeededHost;
import dev.whydns.kubernetes.NeededHosts;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.source.Source;
import dev.whydns.source.Word;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NeededHostsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DB_HOST            | db                                            | db
          USER_SERVICE_ADDR  | users:8080                                    | users
          DATABASE_URL       | postgres://app:$(PASSWORD)@db.data:5432/shop  | db.data
          DATABASE_URL       | postgres://app:$(PASSWORD)@$(HOST)/shop       | ''
          URL                | jdbc:mysql://db/shop?user=a                   | db
          MONGO              | mongodb://a-0.a:27017,a-1.a:27017/?rs=x       | a-0.a a-1.a
          DSN                | host=db port=5432 user=app                    | db
          DSN                | app:secret@tcp(db:3306)/shop                  | db
          JAVA_OPTS          | -Xmx1g -Dorders.url=http://orders             | orders
          ZIPKIN             | zipkin.trace.svc.cluster.local                | zipkin.trace.svc.cluster.local
          API_URL            | http://api.$(NAMESPACE).svc                   | ''
          BUCKET_URL         | s3://backups/shop                             | ''
          WEB_SERVER         | gunicorn                                      | ''
          HOSTNAME           | web                                           | ''
          OPERATOR_HOSTNAME  | gateway                                       | ''
          DB_HOSTNAME        | db                                            | db
          SERVICE            | http_status:404                               | ''
          DB_HOST            | user_db:5432                                  | user_db
          USE_HOST           | true                                          | ''
          WORKER_IMAGE       | postgres:16                                   | ''
          NO_PROXY           | db.data.svc,web:80                            | ''
          CORS_ORIGINS       | http://front:3000                             | ''
          TLS_SERVER_NAME    | db.data.svc                                   | ''
          ADVERTISED_LISTENERS | PLAINTEXT://kafka:9092                      | ''
          GREETING           | see http://wiki for more                      | ''
          """)
  void variableHoldsAHostOnlyIfItIsConnectedTo(String name, String value, String hosts) {
    assertThat(names("env: [{name: %s, value: '%s'}]".formatted(name, value), "")).isEqualTo(hosts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          app, --upstream=http://api:80, --redis-host, cache       # api cache
          sh, -c, 'until nc -z -w 2 db 5432; do sleep 1; done'     # db
          sh, -ec, 'echo http://a && pg_isready -h db -U app'      # db
          sh, -c, 'curl -u admin:1234 -s api:8080/up | grep a:80'  # api
          probe, http, db:3306/ready                               # db
          chown, 'nobody:65534', /data                             # ``
          /make-cert, 'IP:10.0.0.1,DNS:kubernetes.default.svc'     # ``
          kube-webhook-certgen, create, --host=hook.system.svc     # ``
          """)
  void commandHoldsAHostOnlyIfItIsConnectedTo(String words, String hosts) {
    assertThat(names("command: [" + words + "]", "")).isEqualTo(hosts);
  }

  @Test
  void configMapGivesTheVariablesThatTheContainerDoesNotSet() {
    String container = "envFrom: [{configMapRef: {name: app}}], env: [{name: DB_HOST, value: own}]";

    assertThat(names(container, "DB_HOST: shared\nMQ_HOST: queue")).isEqualTo("own queue");
  }

  @Test
  void mountedFilesAreReadForSettingsAndNotForCommentsOrUpstreamBlocks() {
    String data =
        """
        nginx.conf: |
          upstream pool { least_conn; }
          # proxy_pass http://old:80;
          proxy_pass http://pool;
          proxy_pass http://api:8080;
          set $backend http://store;
        app.yaml: |
          targets:
          - metrics:9090
          routes:
          - nats://peer:6222
          - dns+ring:7946
          allowedOrigins:
          - http://front:3000
        index.html: |
          url = http://page:80
        """;

    assertThat(names("volumeMounts: [{name: files, mountPath: /etc/app}]", data))
        .isEqualTo("api store metrics peer ring");
  }

  @Test
  void hostInAFoldedScriptIsCitedWhereItIsWritten() {
    Word host = hosts("command: [sh, -c, \"set -e\\n wget\n   http://api/up\"]", "").get(0);

    assertThat(host.span().original().text()).isEqualTo("api");
  }

  private static String names(String container, String data) {
    return hosts(container, data).stream().map(Word::text).collect(Collectors.joining(" "));
  }

  private static List<Word> hosts(String container, String data) {
    String manifest =
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          volumes: [{name: files, configMap: {name: app}}]
          containers: [{name: web, image: web, %s}]
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: app}
        data:
        %s
        """
            .formatted(container, data.indent(2));
    return new SnapshotBuilder()
        .add(Source.of("pod.yaml", manifest)).build().places().stream()
            .flatMap(place -> place.all(NeededHosts.class).stream())
            .flatMap(needs -> needs.hosts().stream())
            .map(NeededHost::name)
            .toList();
  }
}
