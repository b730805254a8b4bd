package dev.whydns.lsp;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.whydns.cluster.ApiObject;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Report;
import dev.whydns.source.Evidence;
import dev.whydns.source.Source;
import dev.whydns.view.View;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.view.cluster.ServiceView;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Guesses which manifests bear on a file, so that a keystroke need not check thousands. A wrong
 * guess lasts until typing pauses.
 */
final class Neighbours {
  private static final int MOST_BY_WORDS = 20;

  /** A manifest with one of these bears on every lookup. */
  private static final List<String> FOR_ALL =
      List.of(
          "Corefile", "coredns", "kube-dns", "local-dns", "localdns", "Kubelet", "NetworkPolicy");

  private static final Splitter WORDS =
      Splitter.on(
              CharMatcher.inRange('a', 'z')
                  .or(CharMatcher.inRange('0', '9'))
                  .or(CharMatcher.is('-'))
                  .negate()
                  .precomputed())
          .omitEmptyStrings();

  private final Set<Source> ordinary = new HashSet<>();
  private final ListMultimap<String, Source> byWord = ArrayListMultimap.create();
  private final SetMultimap<String, Source> byService = HashMultimap.create();
  private final SetMultimap<Source, Finding> findings = HashMultimap.create();

  Neighbours(Report report, List<View> views) {
    for (Source source : report.snapshot().sourcesRead()) {
      String text = source.text();
      if (text.contains("apiVersion") && FOR_ALL.stream().noneMatch(text::contains)) {
        ordinary.add(source);
        words(text).forEach(word -> byWord.put(word, source));
      }
    }
    for (View view : views) {
      for (ServiceView service : ClusterView.of(view).services()) {
        ApiObject object = service.object();
        byService.put(object.name(), object.span().original().source());
      }
    }
    for (Finding finding : report.findings()) {
      cited(finding).forEach(source -> findings.put(source, finding));
    }
  }

  /**
   * Returns the manifests that share no finding with a file, hold no Service that its text names,
   * and are not among those with which it shares the rarest words.
   */
  Set<Source> farFrom(Source file, String text) {
    Set<Source> near = new HashSet<>(Set.of(file));
    Set<String> words = words(text);
    words.forEach(word -> near.addAll(byService.get(word)));
    findings.get(file).stream().limit(MOST_BY_WORDS).flatMap(Neighbours::cited).forEach(near::add);
    // A file that shares no word still needs some pods to ask.
    Stream.concat(
            words.stream().map(byWord::get).sorted(Comparator.comparingInt(List::size)),
            Stream.of(byWord.get("containers")))
        .flatMap(sharing -> sharing.stream().limit(MOST_BY_WORDS))
        .distinct()
        .limit(MOST_BY_WORDS)
        .forEach(near::add);
    return Sets.difference(ordinary, near);
  }

  private static Stream<Source> cited(Finding finding) {
    return finding.diagnosis().evidence().stream()
        .map(Evidence::span)
        .map(span -> span.original().source());
  }

  private static Set<String> words(String text) {
    return ImmutableSet.copyOf(WORDS.split(text));
  }
}
