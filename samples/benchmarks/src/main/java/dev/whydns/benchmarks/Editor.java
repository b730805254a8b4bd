package dev.whydns.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;

/** Edits a workspace's resolv.conf, and waits for the language server to judge the new text. */
final class Editor implements Timed, AutoCloseable {
  private final Process server;
  private final String uri;
  private int version;

  Editor(String whydns, Path workspace) throws IOException {
    server = new ProcessBuilder(whydns, "lsp").redirectError(Redirect.DISCARD).start();
    uri = workspace.resolve("resolv.conf").toUri().toString();
    send(
        "'id':1,'method':'initialize','params':{'rootUri':'%s','capabilities':{}}"
            .formatted(workspace.toUri()));
    await("capabilities");
    send("'method':'initialized','params':{}");
    send(
        "'method':'textDocument/didOpen','params':{'textDocument':{'uri':'%s','languageId':'x','version':0,'text':'nameserver %s'}}"
            .formatted(uri, faultyServer()));
    await(faultyServer());
  }

  @Override
  public double millis() throws IOException {
    version++;
    long start = System.nanoTime();
    send(
        "'method':'textDocument/didChange','params':{'textDocument':{'uri':'%s','version':%s},'contentChanges':[{'text':'nameserver %s'}]}"
            .formatted(uri, version, faultyServer()));
    await(faultyServer());
    return (System.nanoTime() - start) / 1e6;
  }

  /** The diagnostic quotes it, and so shows which version was judged. */
  private String faultyServer() {
    return "10.0.0.2:" + (5300 + version);
  }

  private void send(String fields) throws IOException {
    byte[] body = ("{'jsonrpc':'2.0'," + fields + "}").replace('\'', '"').getBytes(UTF_8);
    server.getOutputStream().write(("Content-Length: " + body.length + "\r\n\r\n").getBytes(UTF_8));
    server.getOutputStream().write(body);
    server.getOutputStream().flush();
  }

  private void await(String text) throws IOException {
    InputStream in = server.getInputStream();
    StringBuilder received = new StringBuilder();
    while (received.indexOf(text, received.length() - text.length()) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException("the language server ended");
      }
      received.append((char) next);
    }
  }

  @Override
  public void close() {
    server.destroy();
  }
}
