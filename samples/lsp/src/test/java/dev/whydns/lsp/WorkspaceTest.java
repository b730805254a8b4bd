package dev.whydns.lsp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DiagnosticSeverity;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextEdit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class WorkspaceTest {
  private static final String RESOLV =
      "nameserver 192.0.2.1\nsearch corp.example\noptions ndots:2 rotate\n";
  private static final String NSSWITCH =
      "passwd: files\nhosts: files mdns4_minimal [NOTFOUND=return] dns\n";
  private static final String RESOLVED =
      "[Resolve]\nDNS=192.0.2.1\nDomains=~corp.example\nDNSStubListener=yes\n";
  private static final String COREFILE = ".:53 {\n    cache 30\n    forward . 192.0.2.1\n}\n";
  private static final String RULES =
      "*filter\n"
          + ":INPUT DROP [0:0]\n"
          + ":DNS - [0:0]\n"
          + "-A INPUT -p udp --dport 53 -j DNS\n"
          + "-A DNS -j ACCEPT\n"
          + "COMMIT\n";
  private static final String MANIFEST =
      "apiVersion: v1\n"
          + "kind: ConfigMap\n"
          + "metadata: {name: coredns, namespace: kube-system}\n"
          + "data:\n"
          + "  Corefile: |\n"
          + COREFILE.indent(4);

  @TempDir Path folder;
  private final Workspace workspace = new Workspace();

  private String uri(String name) {
    return folder.resolve(name).toUri().toString();
  }

  private Document open(String name, String text) {
    workspace.edit(uri(name), text);
    return workspace.document(uri(name)).orElseThrow();
  }

  static Stream<Arguments> files() {
    return Stream.of(
        arguments("resolv.conf", RESOLV, 0, "192.0.2.1 is server 1 of 1", "nameserver 192.0.2.1"),
        arguments("resolv.conf", RESOLV, 2, "rotate is on", "search corp.example"),
        arguments(
            "nsswitch.conf",
            NSSWITCH,
            1,
            "mdns4_minimal: ends the lookup on SUCCESS and NOTFOUND",
            "hosts"),
        arguments("hosts", "10.0.0.5 db\n", 0, "Gives 10.0.0.5 for db", "10.0.0.5 db"),
        arguments(
            "resolved.conf",
            RESOLVED,
            1,
            "The global servers of systemd-resolved: 192.0.2.1",
            "Domains"),
        arguments("Corefile", COREFILE, 2, "forward sends the query to 192.0.2.1", "cache"),
        arguments("coredns.yaml", MANIFEST, 7, "forward sends the query to 192.0.2.1", ".:53"),
        arguments(
            "rules.v4",
            RULES,
            3,
            "Rule 1 of 1 in filter INPUT: a packet that matches goes through DNS",
            "DNS"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("files")
  void eachFormatHasAHoverAndAnOutline(
      String name, String text, int line, String said, String part) {
    Document document = open(name, text);

    Hover hover = Hovers.at(document, new Position(line, 0));

    assertThat(hover.getContents().getRight().getValue()).contains(said);
    assertThat(Outline.of(document).flatMap(Item::andParts).map(Item::name)).contains(part);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("files")
  void halfTypedTextCrashesNothing(String name, String text) {
    Range all = new Range(new Position(0, 0), new Position(99, 0));
    for (int at = 0; at < text.length(); at++) {
      for (String typed :
          List.of(text.substring(0, at), text.substring(0, at) + text.substring(at + 1))) {
        workspace.edit(uri(name), typed);
        int line = (int) text.substring(0, at).chars().filter(c -> c == '\n').count();
        for (Document document : workspace.document(uri(name)).stream().toList()) {
          assertThat(Diagnostics.of(document))
              .allMatch(found -> found.getRange().getEnd().getLine() <= typed.lines().count());
          assertThat(Outline.of(document).map(Item::symbol))
              .noneMatch(symbol -> symbol.getName().isBlank());
          assertThat(QuickFixes.in(document, all))
              .noneMatch(action -> action.getEdit().getChanges().isEmpty());
          Position cursor = new Position(line, 2);
          Hovers.at(document, cursor);
          Completions.at(document, cursor);
          Definitions.at(document, cursor);
        }
        assertThat(workspace.takeComplaints()).as(typed).isEmpty();
      }
    }
  }

  @Test
  void unsavedTextIsCheckedWithTheRestOfItsFolder() throws IOException {
    Files.writeString(folder.resolve("Corefile"), ". {\n  forward . /etc/resolv.conf\n}\n");
    Files.writeString(folder.resolve("resolv.conf"), RESOLV);
    workspace.addFolder(folder.toUri().toString());

    assertThat(Diagnostics.of(open("resolv.conf", RESOLV))).isEmpty();
    workspace.adopt(workspace.survey().get());

    Diagnostic loop =
        Diagnostics.of(open("resolv.conf", "# \ud83d\ude00\r\nnameserver 127.0.0.1\n")).get(0);
    assertThat(loop.getCode().getLeft()).isEqualTo("coredns-forward-loop");
    assertThat(loop.getRange()).isEqualTo(new Range(new Position(1, 11), new Position(1, 20)));
    assertThat(loop.getRelatedInformation())
        .anyMatch(related -> related.getLocation().getUri().equals(uri("Corefile")));
    workspace.adopt(workspace.survey().get());
    assertThat(Diagnostics.of(Iterables.getOnlyElement(workspace.closedDocuments())))
        .extracting(Diagnostic::getSeverity)
        .containsExactly(DiagnosticSeverity.Information);
  }

  @Test
  void quickFixEditsTheLine() {
    Document document = open("resolv.conf", "nameserver 192.0.2.1\noptions rotat\n");

    CodeAction fix =
        QuickFixes.in(document, new Range(new Position(1, 0), new Position(1, 0)))
            .findFirst()
            .orElseThrow();

    assertThat(fix.getIsPreferred()).isTrue();
    assertThat(fix.getEdit().getChanges())
        .containsEntry(
            uri("resolv.conf"),
            List.of(new TextEdit(new Range(new Position(1, 8), new Position(1, 13)), "rotate")));
  }

  @Test
  void fileOfAnotherKindIsLeftAlone() {
    workspace.edit(uri("mkdocs.yaml"), "site_name: notes\n");
    workspace.edit("untitled:Untitled-1", "lunch at noon");

    assertThat(workspace.openUris()).hasSize(2).allMatch(uri -> workspace.document(uri).isEmpty());
    assertThat(workspace.takeComplaints()).isEmpty();
  }
}
