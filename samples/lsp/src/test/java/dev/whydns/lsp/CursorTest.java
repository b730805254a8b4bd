package dev.whydns.lsp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.Position;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hover, completion and definition in a folder. A caret in a text marks the cursor. */
class CursorTest {
  private static final String WEB =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: %s, namespace: shop}
      spec:
        containers:
          - {name: web, image: nginx, env: [{name: DB_HOST, value: %s}]}
      """;
  private static final String DB =
      """
      apiVersion: v1
      kind: Service
      metadata: {name: orders, namespace: shop}
      spec: {ports: [{port: 5432}]}
      """;
  private static final String COREDNS =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: coredns, namespace: kube-system}
      spec: {template: {spec: {dnsPolicy: Default, containers: [{name: c, image: "coredns/coredns:%s"}]}}}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: coredns, namespace: kube-system}
      data:
        Corefile: |
          .:53 {
            kubernetes cluster.local
            %s
      """;

  @TempDir Path folder;
  private final Workspace workspace = new Workspace();
  private Position cursor;

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  private Document type(String name, String marked) {
    return workspace.document(edit(name, marked)).orElseThrow();
  }

  private String edit(String name, String marked) {
    String before = marked.substring(0, marked.indexOf('^'));
    int line = (int) before.chars().filter(c -> c == '\n').count();
    cursor = new Position(line, before.length() - before.lastIndexOf('\n') - 1);
    String uri = folder.resolve(name).toUri().toString();
    workspace.edit(uri, marked.replace("^", ""));
    return uri;
  }

  private Document open(String name, String marked) throws IOException {
    write(name, marked.replace("^", ""));
    workspace.addFolder(folder.toUri().toString());
    workspace.noteChangeOnDisk();
    String uri = edit(name, marked);
    workspace.adopt(workspace.survey().get());
    return workspace.document(uri).orElseThrow();
  }

  private String hover(Document document) {
    return Hovers.at(document, cursor).getContents().getRight().getValue();
  }

  private List<String> definitions(Document document) {
    return Definitions.at(document, cursor).stream()
        .map(
            it ->
                it.getUri().replaceAll(".*/", "") + ":" + (it.getRange().getStart().getLine() + 1))
        .toList();
  }

  private List<String> offers(String name, String marked) throws IOException {
    return Completions.at(open(name, marked), cursor).stream()
        .map(CompletionItem::getLabel)
        .toList();
  }

  @Test
  void hostInAManifestIsFollowedToItsService() throws IOException {
    write("db.yaml", DB);
    write("coredns.yaml", COREDNS.formatted("1.11.3", "}"));

    Document web = open("web.yaml", WEB.formatted("web", "ord^ers"));

    assertThat(hover(web))
        .contains(
            "orders, looked up by glibc on pod shop/web",
            "Service shop/orders",
            "orders.shop.svc.cluster.local.",
            "Result: answered");
    assertThat(definitions(web)).containsExactly("db.yaml:3");
    assertThat(hover(type("web.yaml", WEB.formatted("web", "odrers^")))).contains("But ", "orders");
  }

  @Test
  void hostInAComposeFileIsFollowedToItsService() throws IOException {
    String compose =
        """
        services:
          web:
            image: nginx
            environment: {DATABASE_URL: "postgres://d^b:5432/shop"}
          db:
            image: postgres
        """;

    Document together = open("compose.yaml", compose);
    assertThat(hover(together)).contains("the service db", "127.0.0.11", "Result: answered");
    assertThat(definitions(together)).containsExactly("compose.yaml:5");

    Document apart = type("compose.yaml", compose + "    networks: [back]\nnetworks: {back: {}}\n");
    assertThat(hover(apart)).contains("But web is on ", "_back");
  }

  @Test
  void keystrokeChecksOnlyTheNeighboursOfAFile() throws IOException {
    write(".whydns.yaml", "complete: true\n");
    write("z/db.yaml", DB);
    for (int i = 0; i < 200; i++) {
      write("apps/" + i + ".yaml", WEB.formatted("app-" + i, "orders"));
    }
    assertThat(
            open("web.yaml", WEB.formatted("web", "^localhost")).report().snapshot().sourcesRead())
        .hasSize(202);

    Document right = type("web.yaml", WEB.formatted("web", "^orders"));
    assertThat(right.report().snapshot().sourcesRead()).hasSizeLessThan(30);
    assertThat(right.report().problems()).isEmpty();
    assertThat(Diagnostics.of(right)).isEmpty();
    assertThat(Diagnostics.of(type("web.yaml", WEB.formatted("web", "^orders.shpo.svc"))))
        .map(Diagnostic::getMessage)
        .singleElement()
        .asString()
        .contains("orders.shpo.svc");
  }

  @Test
  void pauseReadsTheDiskOnlyIfThatChanged() throws IOException {
    write("db.yaml", DB);
    String uri = open("web.yaml", WEB.formatted("web", "^localhost")).uri();
    Files.delete(folder.resolve("db.yaml"));

    type("web.yaml", WEB.formatted("web", "^orders"));
    workspace.adopt(workspace.survey().get());
    assertThat(definitions(workspace.document(uri).orElseThrow())).containsExactly("db.yaml:3");

    workspace.noteChangeOnDisk();
    workspace.adopt(workspace.survey().get());
    assertThat(definitions(workspace.document(uri).orElseThrow())).isEmpty();
  }

  @Test
  void editedVariablesAreRenderedAgain() throws IOException {
    write("roles/dns/templates/resolv.conf.j2", "nameserver {{ server }}\n");
    String uri = open("roles/dns/defaults/main.yml", "server: ^192.0.2.1\n").uri();

    workspace.edit(uri, "server: 192.0.2.1:53\n");
    workspace.adopt(workspace.survey().get());

    assertThat(Diagnostics.of(workspace.document(uri).orElseThrow()))
        .anyMatch(found -> found.getMessage().contains("192.0.2.1:53"));
  }

  @Test
  void excludedFileIsLeftAlone() throws IOException {
    write(".whydns.yaml", "exclude: old\n");
    write("resolv.conf", "nameserver 192.0.2.1\n");
    write("old/resolv.conf", "nameserver dns\n");
    String uri = type("old/resolv.conf", "^nameserver dns\n").uri();
    workspace.addFolder(folder.toUri().toString());
    workspace.adopt(workspace.survey().get());

    assertThat(workspace.document(uri)).isEmpty();
  }

  @Test
  void completionKnowsTheRelease() throws IOException {
    assertThat(offers("dns.yaml", COREDNS.formatted("1.4.0", "^\n    }")))
        .contains("forward", "proxy")
        .doesNotContain("acl");
    assertThat(offers("dns.yaml", COREDNS.formatted("1.11.3", "fo^")))
        .contains("forward", "acl")
        .doesNotContain("proxy");
    assertThat(offers("dns.yaml", COREDNS.formatted("1.11.3", "forward . 192.0.2.1 {\n        ^")))
        .contains("max_concurrent")
        .doesNotContain("failover", "cache");
  }

  @ParameterizedTest
  @CsvSource({
    "'. {\n  ^\n}\n', forward",
    "'. {\n  cache { # {\n    ^', prefetch",
    "'. {\n  cache {\n  }\n  e^\n}\n', errors",
    "'(usual) {\n  ^\n}\n. {\n}\n', log",
    "'. {\n  forward . ^\n}\n',",
    "'. {\n}\n^',"
  })
  void completionKnowsTheBlock(String text, String offered) throws IOException {
    List<String> offers = offers("Corefile", text);

    if (offered == null) {
      assertThat(offers).isEmpty();
    } else {
      assertThat(offers).contains(offered);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "rules.v4, '*filter\n:INPUT DROP [0:0]\n:DNS - [0:0]\n-A INPUT -j D^NS\nCOMMIT\n', 3",
    "nftables.conf, 'table inet t {\n chain dns {\n }\n chain out {\n  jump d^ns\n }\n}\n', 2",
    "Corefile, '# shared\n(usual) {\n  errors\n}\n. {\n  import us^ual\n}\n', 2"
  })
  void chainOrSnippetIsFound(String name, String text, int line) throws IOException {
    assertThat(definitions(open(name, text))).containsExactly(name + ":" + line);
  }

  @Test
  void importLeadsToItsFiles() throws IOException {
    write("corp.server", "corp.example {\n  forward . 192.0.2.1\n}\n");

    assertThat(definitions(open("Corefile", ". {\n  errors\n}\nimport ^*.server\n")))
        .containsExactly("corp.server:1");
  }
}
