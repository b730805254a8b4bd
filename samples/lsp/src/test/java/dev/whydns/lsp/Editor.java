package dev.whydns.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesCapabilities;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.MessageActionItem;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.RegistrationParams;
import org.eclipse.lsp4j.ShowMessageRequestParams;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.WorkspaceClientCapabilities;
import org.eclipse.lsp4j.WorkspaceFolder;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;

/** An editor that talks to the server over loopback. */
final class Editor implements LanguageClient, AutoCloseable {
  final LanguageServer server;
  private final Path folder;
  private final Socket socket;
  private final BlockingQueue<Object> received = new LinkedBlockingQueue<>();

  @SuppressWarnings("FutureReturnValueIgnored") // Both ends stop when the socket closes.
  Editor(Path folder) throws IOException {
    this.folder = folder;
    try (ServerSocket door = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      socket = new Socket(door.getInetAddress(), door.getLocalPort());
      Socket far = door.accept();
      new Thread(() -> serve(far)).start();
    }
    Launcher<LanguageServer> launcher =
        LSPLauncher.createClientLauncher(this, socket.getInputStream(), socket.getOutputStream());
    launcher.startListening();
    server = launcher.getRemoteProxy();
    WorkspaceClientCapabilities watching = new WorkspaceClientCapabilities();
    watching.setDidChangeWatchedFiles(new DidChangeWatchedFilesCapabilities(true));
    InitializeParams start = new InitializeParams();
    start.setCapabilities(new ClientCapabilities(watching, null, null));
    start.setWorkspaceFolders(List.of(new WorkspaceFolder(uri(""), "folder")));
    server.initialize(start).orTimeout(120, SECONDS).join();
    server.initialized(new InitializedParams());
  }

  private static void serve(Socket far) {
    try (far) {
      LspServer.serve(far.getInputStream(), far.getOutputStream());
    } catch (IOException | InterruptedException failure) {
      throw new IllegalStateException(failure);
    }
  }

  String uri(String name) {
    return folder.resolve(name).toUri().toString();
  }

  void open(String name, String text) {
    server
        .getTextDocumentService()
        .didOpen(new DidOpenTextDocumentParams(new TextDocumentItem(uri(name), "", 1, text)));
  }

  void type(String name, String text) {
    server
        .getTextDocumentService()
        .didChange(
            new DidChangeTextDocumentParams(
                new VersionedTextDocumentIdentifier(uri(name), 2),
                List.of(new TextDocumentContentChangeEvent(text))));
  }

  void sendRaw(String body) throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    OutputStream out = socket.getOutputStream();
    out.write(("Content-Length: " + bytes.length + "\r\n\r\n").getBytes(UTF_8));
    out.write(bytes);
  }

  /** Waits until a file has exactly these rules' diagnostics. */
  void awaitIds(String name, String... ids) throws InterruptedException {
    await(
        PublishDiagnosticsParams.class,
        it ->
            it.getUri().equals(uri(name))
                && it.getDiagnostics().stream()
                    .filter(found -> found.getCode() != null)
                    .map(found -> found.getCode().getLeft())
                    .toList()
                    .equals(List.of(ids)));
  }

  <T> T await(Class<T> type, Predicate<T> test) throws InterruptedException {
    StringBuilder others = new StringBuilder();
    for (Object next; (next = received.poll(120, SECONDS)) != null; others.append(next)) {
      if (type.isInstance(next) && test.test(type.cast(next))) {
        return type.cast(next);
      }
    }
    throw new AssertionError("the server sent only: " + others);
  }

  @Override
  public void publishDiagnostics(PublishDiagnosticsParams diagnostics) {
    received.add(diagnostics);
  }

  @Override
  public void showMessage(MessageParams message) {
    received.add(message);
  }

  @Override
  public CompletableFuture<Void> registerCapability(RegistrationParams registration) {
    received.add(registration);
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public CompletableFuture<MessageActionItem> showMessageRequest(ShowMessageRequestParams request) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void telemetryEvent(Object event) {}

  @Override
  public void logMessage(MessageParams message) {}

  @Override
  public void close() throws IOException {
    socket.shutdownOutput();
  }
}
