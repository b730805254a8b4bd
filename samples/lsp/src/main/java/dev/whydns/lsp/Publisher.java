package dev.whydns.lsp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.services.LanguageClient;

/**
 * Applies changes and answers questions on one thread, in the editor's order. An edited file gets
 * its diagnostics at once, and all others when a second thread has checked the whole folder.
 */
final class Publisher {
  private static final int PAUSE_MILLIS = 500;

  private final Workspace workspace;
  private final ExecutorService worker = Executors.newSingleThreadExecutor();
  private final ScheduledExecutorService surveyor = Executors.newSingleThreadScheduledExecutor();
  private final AtomicInteger waitingChanges = new AtomicInteger();
  private final CompletableFuture<LanguageClient> client = new CompletableFuture<>();
  private final Set<String> edited = new TreeSet<>();
  private final Set<String> marked = new HashSet<>();
  private Future<?> nextSurvey = CompletableFuture.completedFuture(null);

  Publisher(Workspace workspace) {
    this.workspace = workspace;
  }

  void connect(LanguageClient editor) {
    client.complete(editor);
  }

  LanguageClient client() {
    return client.join();
  }

  void stop() {
    worker.shutdownNow();
    surveyor.shutdownNow();
  }

  <T> CompletableFuture<T> ask(Supplier<T> question) {
    return CompletableFuture.supplyAsync(question, worker);
  }

  void edit(String uri, String text) {
    change(
        () -> {
          workspace.edit(uri, text);
          edited.add(uri);
        });
  }

  /** Applies a change, and checks again unless the user has typed on in the meantime. */
  void change(Runnable change) {
    waitingChanges.incrementAndGet();
    worker.execute(
        () -> {
          boolean last = waitingChanges.decrementAndGet() == 0;
          change.run();
          if (edited.stream().anyMatch(workspace::isUnseen)) {
            adopt(workspace.survey().get());
          }
          if (last) {
            nextSurvey.cancel(false);
            edited.forEach(uri -> publish(uri, diagnosticsOf(uri)));
            edited.clear();
            complain();
            surveyAfterAPause();
          }
        });
  }

  private void surveyAfterAPause() {
    if (!workspace.isSurveyed()) {
      Supplier<Workspace.Survey> survey = workspace.survey();
      Runnable work =
          () -> {
            Workspace.Survey done = survey.get();
            worker.execute(() -> adopt(done));
          };
      nextSurvey = surveyor.schedule(work, PAUSE_MILLIS, MILLISECONDS);
    }
  }

  /** A survey that typing has overtaken still helps the quick checks, but is not shown. */
  private void adopt(Workspace.Survey survey) {
    workspace.adopt(survey);
    if (!workspace.isSurveyed()) {
      return;
    }
    Map<String, List<Diagnostic>> byUri = new TreeMap<>();
    marked.forEach(uri -> byUri.put(uri, List.of()));
    workspace.closedDocuments().forEach(file -> byUri.put(file.uri(), Diagnostics.of(file)));
    workspace.openUris().forEach(uri -> byUri.put(uri, diagnosticsOf(uri)));
    // Two spellings of an address are one file to the editor, so what clears comes first.
    byUri.entrySet().stream()
        .sorted(Comparator.comparing(file -> !file.getValue().isEmpty()))
        .forEachOrdered(file -> publish(file.getKey(), file.getValue()));
    edited.clear();
    complain();
  }

  private List<Diagnostic> diagnosticsOf(String uri) {
    return workspace.document(uri).map(Diagnostics::of).orElse(List.of());
  }

  private void publish(String uri, List<Diagnostic> found) {
    client().publishDiagnostics(new PublishDiagnosticsParams(uri, found));
    if (found.isEmpty()) {
      marked.remove(uri);
    } else {
      marked.add(uri);
    }
  }

  private void complain() {
    for (String complaint : workspace.takeComplaints()) {
      client().showMessage(new MessageParams(MessageType.Warning, "whydns: " + complaint));
    }
  }
}
