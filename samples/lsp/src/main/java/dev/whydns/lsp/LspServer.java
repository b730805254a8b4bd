package dev.whydns.lsp;

import com.google.common.io.CharStreams;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.StringReader;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.eclipse.lsp4j.ClientCapabilities;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.CodeActionOptions;
import org.eclipse.lsp4j.CompletionOptions;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesCapabilities;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesRegistrationOptions;
import org.eclipse.lsp4j.FileSystemWatcher;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializeResult;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.Registration;
import org.eclipse.lsp4j.RegistrationParams;
import org.eclipse.lsp4j.SaveOptions;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.ServerInfo;
import org.eclipse.lsp4j.SetTraceParams;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.TextDocumentSyncOptions;
import org.eclipse.lsp4j.WorkspaceClientCapabilities;
import org.eclipse.lsp4j.WorkspaceFolder;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.json.MessageJsonHandler;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.eclipse.lsp4j.services.WorkspaceService;
import org.jspecify.annotations.Nullable;

/** A language server for the files that decide how names resolve. */
public final class LspServer implements LanguageServer, WorkspaceService {
  private final Workspace workspace = new Workspace();
  private final Publisher publisher = new Publisher(workspace);
  private final Documents documents = new Documents(workspace, publisher);
  private volatile boolean watches;
  private volatile boolean shutDown;
  private volatile @Nullable Future<?> listening;

  private LspServer() {}

  /** Serves one editor until it leaves, and tells whether it asked to shut down first. */
  public static boolean serve(InputStream in, OutputStream out) throws InterruptedException {
    LspServer server = new LspServer();
    Launcher<LanguageClient> launcher =
        new WholeMessages()
            .setLocalService(server)
            .setRemoteInterface(LanguageClient.class)
            .setInput(in)
            .setOutput(out)
            .create();
    server.publisher.connect(launcher.getRemoteProxy());
    Future<?> listening = launcher.startListening();
    server.listening = listening;
    try {
      listening.get();
    } catch (ExecutionException | CancellationException ended) {
      // The editor has gone, or has said exit.
    } finally {
      server.publisher.stop();
    }
    return server.shutDown;
  }

  @Override
  @SuppressWarnings("deprecation") // Older editors send rootUri alone.
  public CompletableFuture<InitializeResult> initialize(InitializeParams params) {
    List<WorkspaceFolder> folders =
        Objects.requireNonNullElse(params.getWorkspaceFolders(), List.of());
    Stream.concat(
            folders.stream().map(WorkspaceFolder::getUri), Stream.ofNullable(params.getRootUri()))
        .filter(Objects::nonNull)
        .forEach(uri -> publisher.change(() -> workspace.addFolder(uri)));
    watches =
        Optional.ofNullable(params.getCapabilities())
            .map(ClientCapabilities::getWorkspace)
            .map(WorkspaceClientCapabilities::getDidChangeWatchedFiles)
            .map(DidChangeWatchedFilesCapabilities::getDynamicRegistration)
            .orElse(false);

    TextDocumentSyncOptions sync = new TextDocumentSyncOptions();
    sync.setOpenClose(true);
    sync.setChange(TextDocumentSyncKind.Full);
    sync.setSave(new SaveOptions(false));
    ServerCapabilities capabilities = new ServerCapabilities();
    capabilities.setTextDocumentSync(sync);
    capabilities.setHoverProvider(true);
    capabilities.setDefinitionProvider(true);
    capabilities.setCompletionProvider(new CompletionOptions());
    capabilities.setDocumentSymbolProvider(true);
    capabilities.setCodeActionProvider(new CodeActionOptions(List.of(CodeActionKind.QuickFix)));
    return CompletableFuture.completedFuture(
        new InitializeResult(capabilities, new ServerInfo("whydns")));
  }

  /** A file of any name may hold DNS configuration, so all are watched. */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // If the editor refuses, a save reads the disk.
  public void initialized(InitializedParams params) {
    if (watches) {
      Object all =
          new DidChangeWatchedFilesRegistrationOptions(
              List.of(new FileSystemWatcher(Either.forLeft("**/*"))));
      Registration watch = new Registration("disk", "workspace/didChangeWatchedFiles", all);
      publisher.client().registerCapability(new RegistrationParams(List.of(watch)));
    }
  }

  @Override
  public CompletableFuture<Object> shutdown() {
    shutDown = true;
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public void exit() {
    Optional.ofNullable(listening).ifPresent(task -> task.cancel(true));
  }

  @Override
  public TextDocumentService getTextDocumentService() {
    return documents;
  }

  @Override
  public WorkspaceService getWorkspaceService() {
    return this;
  }

  @Override
  public void didChangeConfiguration(DidChangeConfigurationParams params) {}

  @Override
  public void didChangeWatchedFiles(DidChangeWatchedFilesParams params) {
    if (!params.getChanges().stream().allMatch(event -> event.getUri().contains("/.git/"))) {
      publisher.change(workspace::noteChangeOnDisk);
    }
  }

  @Override
  public void setTrace(SetTraceParams params) {}

  /** LSP4J leaves the rest of a long message unread at a fault, and then loses the next one. */
  private static final class WholeMessages extends LSPLauncher.Builder<LanguageClient> {
    @Override
    protected MessageJsonHandler createJsonHandler() {
      return new MessageJsonHandler(getSupportedMethods()) {
        @Override
        public Message parseMessage(Reader input) {
          try {
            return super.parseMessage(new StringReader(CharStreams.toString(input)));
          } catch (IOException cutOff) {
            throw new JsonParseException(cutOff);
          }
        }
      };
    }
  }
}
