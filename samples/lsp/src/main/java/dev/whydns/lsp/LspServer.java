package dev.whydns.lsp;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CodeActionKind;
import org.eclipse.lsp4j.CodeActionOptions;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializeResult;
import org.eclipse.lsp4j.SaveOptions;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.ServerInfo;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.TextDocumentSyncOptions;
import org.eclipse.lsp4j.WorkspaceFolder;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.eclipse.lsp4j.services.WorkspaceService;
import org.jspecify.annotations.Nullable;

/** A language server for the files that decide how names resolve. */
public final class LspServer implements LanguageServer, WorkspaceService {
  private final Workspace workspace = new Workspace();
  private final Documents documents = new Documents(workspace);
  private volatile boolean shutDown;
  private volatile @Nullable Future<?> listening;

  private LspServer() {}

  /** Serves one editor until it leaves, and tells whether it asked to shut down first. */
  public static boolean serve(InputStream in, OutputStream out) throws InterruptedException {
    LspServer server = new LspServer();
    Launcher<LanguageClient> launcher = LSPLauncher.createServerLauncher(server, in, out);
    server.documents.connect(launcher.getRemoteProxy());
    Future<?> listening = launcher.startListening();
    server.listening = listening;
    try {
      listening.get();
    } catch (ExecutionException | CancellationException ended) {
      // The editor has gone, or has said exit.
    } finally {
      server.documents.stop();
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
        .forEach(workspace::addFolder);

    TextDocumentSyncOptions sync = new TextDocumentSyncOptions();
    sync.setOpenClose(true);
    sync.setChange(TextDocumentSyncKind.Full);
    sync.setSave(new SaveOptions(false));
    ServerCapabilities capabilities = new ServerCapabilities();
    capabilities.setTextDocumentSync(sync);
    capabilities.setHoverProvider(true);
    capabilities.setDocumentSymbolProvider(true);
    capabilities.setCodeActionProvider(new CodeActionOptions(List.of(CodeActionKind.QuickFix)));
    return CompletableFuture.completedFuture(
        new InitializeResult(capabilities, new ServerInfo("whydns")));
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
    documents.change(workspace::forgetDisk);
  }
}
