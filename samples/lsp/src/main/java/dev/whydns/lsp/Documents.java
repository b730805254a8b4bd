package dev.whydns.lsp;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.CodeActionParams;
import org.eclipse.lsp4j.Command;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.DocumentSymbol;
import org.eclipse.lsp4j.DocumentSymbolParams;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.LocationLink;
import org.eclipse.lsp4j.SymbolInformation;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.jspecify.annotations.Nullable;

/** Takes the editor's texts, and answers its questions about them. */
final class Documents implements TextDocumentService {
  private final Workspace workspace;
  private final Publisher publisher;

  Documents(Workspace workspace, Publisher publisher) {
    this.workspace = workspace;
    this.publisher = publisher;
  }

  /** What a message lacks is refused here, before it can become part of the workspace. */
  private void edit(@Nullable String uri, @Nullable String text) {
    publisher.edit(requireNonNull(uri, "no uri"), requireNonNull(text, "no text"));
  }

  @Override
  public void didOpen(DidOpenTextDocumentParams params) {
    edit(params.getTextDocument().getUri(), params.getTextDocument().getText());
  }

  @Override
  public void didChange(DidChangeTextDocumentParams params) {
    for (TextDocumentContentChangeEvent change : params.getContentChanges()) {
      checkArgument(change.getRange() == null, "the server asked for whole texts");
      edit(params.getTextDocument().getUri(), change.getText());
    }
  }

  @Override
  public void didClose(DidCloseTextDocumentParams params) {
    String uri = requireNonNull(params.getTextDocument().getUri(), "no uri");
    publisher.change(() -> workspace.close(uri));
  }

  @Override
  public void didSave(DidSaveTextDocumentParams params) {
    publisher.change(workspace::noteChangeOnDisk);
  }

  @Override
  public CompletableFuture<Either<List<CompletionItem>, CompletionList>> completion(
      CompletionParams params) {
    return ask(
        params.getTextDocument(),
        document -> Either.forLeft(Completions.at(document, params.getPosition())),
        Either.forLeft(List.of()));
  }

  @Override
  public CompletableFuture<Either<List<? extends Location>, List<? extends LocationLink>>>
      definition(DefinitionParams params) {
    return ask(
        params.getTextDocument(),
        document -> Either.forLeft(Definitions.at(document, params.getPosition())),
        Either.forLeft(List.of()));
  }

  @Override
  public CompletableFuture<Hover> hover(HoverParams params) {
    return ask(
        params.getTextDocument(), document -> Hovers.at(document, params.getPosition()), null);
  }

  @Override
  public CompletableFuture<List<Either<Command, CodeAction>>> codeAction(CodeActionParams params) {
    return ask(
        params.getTextDocument(),
        document ->
            QuickFixes.in(document, params.getRange())
                .map(Either::<Command, CodeAction>forRight)
                .toList(),
        List.of());
  }

  @Override
  public CompletableFuture<List<Either<SymbolInformation, DocumentSymbol>>> documentSymbol(
      DocumentSymbolParams params) {
    return ask(
        params.getTextDocument(),
        document ->
            Outline.of(document)
                .map(item -> Either.<SymbolInformation, DocumentSymbol>forRight(item.symbol()))
                .toList(),
        List.of());
  }

  private <T> CompletableFuture<T> ask(
      TextDocumentIdentifier id, Function<Document, @Nullable T> question, @Nullable T otherwise) {
    return publisher.ask(() -> workspace.document(id.getUri()).map(question).orElse(otherwise));
  }
}
