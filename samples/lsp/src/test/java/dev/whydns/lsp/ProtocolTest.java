package dev.whydns.lsp;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.FileChangeType;
import org.eclipse.lsp4j.FileEvent;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.RegistrationParams;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ProtocolTest {
  private static final String COREFILE = ". {\n  forward . /etc/resolv.conf\n}\n";
  private static final String HEALTHY = "nameserver 192.0.2.1\n";
  private static final String LOOPING = "nameserver 127.0.0.1\n";

  @TempDir Path folder;

  private void write(Editor editor, String name, String text) throws Exception {
    Files.writeString(folder.resolve(name), text);
    FileEvent event = new FileEvent(editor.uri(name), FileChangeType.Changed);
    editor
        .server
        .getWorkspaceService()
        .didChangeWatchedFiles(new DidChangeWatchedFilesParams(List.of(event)));
  }

  @Test
  void changeOnDiskReachesOpenAndClosedFiles() throws Exception {
    Files.writeString(folder.resolve("Corefile"), COREFILE);
    try (Editor editor = new Editor(folder)) {
      editor.await(RegistrationParams.class, it -> it.toString().contains("didChangeWatchedFiles"));
      editor.open("Corefile", COREFILE);
      editor.awaitIds("Corefile");

      write(editor, "resolv.conf", LOOPING);
      editor.awaitIds("Corefile", "coredns-forward-loop");
      editor.awaitIds("resolv.conf", "coredns-forward-loop");

      write(editor, ".whydns.yaml", "skip: coredns-forward-loop\n");
      editor.awaitIds("resolv.conf");

      write(editor, ".whydns.yaml", "skipp: coredns-forward-loop\n");
      editor.await(MessageParams.class, it -> it.getMessage().contains(".whydns.yaml:1:1"));
    }
  }

  @Test
  void typingReachesTheOtherFilesAfterAPause() throws Exception {
    Files.writeString(folder.resolve("Corefile"), COREFILE);
    Files.writeString(folder.resolve("resolv.conf"), HEALTHY);
    try (Editor editor = new Editor(folder)) {
      editor.open("resolv.conf", HEALTHY);
      editor.type("resolv.conf", LOOPING);

      editor.awaitIds("resolv.conf", "coredns-forward-loop");
      editor.awaitIds("Corefile", "coredns-forward-loop");
    }
  }

  static Stream<String> malformed() {
    String change =
        """
        {"jsonrpc": "2.0", "method": "textDocument/didChange",
         "params": {"textDocument": {"uri": "URI"}, "contentChanges": [%s]}}\
        """;
    String start = "{\"line\": 0, \"character\": 0}";
    return Stream.of(
        "{bad",
        "[]",
        "null",
        "",
        change.formatted("{}"),
        change.formatted(
            "{\"text\": \"\", \"range\": {\"start\": %s, \"end\": %s}}".formatted(start, start)),
        "{\"jsonrpc\": \"2.0\", \"method\": \"textDocument/didOpen\"}",
        "{\"jsonrpc\": \"2.0\", \"method\": \"textDocument/didClose\", \"params\":"
            + " {\"textDocument\": {}}}",
        "{\"jsonrpc\": \"2.0\", \"method\": \"textDocument/hover\", \"id\": \"x\", \"params\": {}}",
        "{\"method\": \"x\", \"params\": " + "[".repeat(50_000) + "]".repeat(50_000) + "}");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("malformed")
  void malformedMessageChangesNothing(String message) throws Exception {
    try (Editor editor = new Editor(folder)) {
      editor.open("resolv.conf", HEALTHY);
      editor.awaitIds("resolv.conf");
      String uri = editor.uri("resolv.conf");

      editor.sendRaw(message.replace("URI", uri));

      Hover hover =
          editor
              .server
              .getTextDocumentService()
              .hover(new HoverParams(new TextDocumentIdentifier(uri), new Position(0, 0)))
              .get(120, SECONDS);
      assertThat(hover.getContents().getRight().getValue()).contains("192.0.2.1");
    }
  }
}
