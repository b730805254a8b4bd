package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.kubernetes.KubeletSettings;
import dev.whydns.kubernetes.Pod;
import dev.whydns.machine.Activity;
import dev.whydns.machine.FileState;
import dev.whydns.machine.Release;
import dev.whydns.resolv.Discard;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.simulation.kubernetes.Kubelet;
import dev.whydns.simulation.kubernetes.PodClasses;
import dev.whydns.simulation.kubernetes.PodResolver;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the kubelet's limits cut from the resolv.conf of pods.
 *
 * @param basis the settings and files that the kubelet built the list from
 */
record KubeletCut(Place place, List<Word> servers, List<Word> domains, Fact<?> basis) {
  private static final List<String> CLUSTER_DOMAINS =
      List.of("default.svc.cluster.local", "svc.cluster.local", "cluster.local");

  /**
   * Returns one for each class of pods, then one for each node whose kubelet is shown, for the pods
   * to come.
   */
  static Stream<KubeletCut> all(Context context) {
    Snapshot snapshot = context.snapshot();
    Stream<KubeletCut> pods =
        PodClasses.of(snapshot).stream()
            .map(members -> members.get(0))
            .flatMap(
                place ->
                    Pod.of(place)
                        .flatMap(
                            pod -> {
                              Fact<PodResolver.Result> built = PodResolver.of(snapshot, place, pod);
                              return built
                                  .value()
                                  .map(
                                      result ->
                                          new KubeletCut(
                                              place,
                                              result.lostServers(),
                                              result.lostDomains(),
                                              built));
                            })
                        .stream());
    return Stream.concat(
        pods,
        context
            .places()
            .filter(KubeletCut::runsKubelet)
            .flatMap(node -> onNode(node, Kubelet.of(snapshot, node)).stream()));
  }

  private static boolean runsKubelet(Place place) {
    return place.kind() == Place.Kind.NODE
        && !place.all(FileState.class).isEmpty()
        && (place.latest(KubeletSettings.class).isPresent()
            || Release.of(place, Program.KUBELET).isPresent()
            || Activity.of(place, Program.KUBELET).is(true));
  }

  private static Optional<KubeletCut> onNode(Place node, Kubelet kubelet) {
    Fact<ResolvConf> file = kubelet.nodeResolvConf();
    ResolvReader reader = ResolvReader.kubelet(kubelet.version().value().orElseThrow());
    return file.value()
        .map(reader::read)
        .map(
            settings -> {
              List<Word> search =
                  distinct(
                      Stream.concat(
                          settings.searchWords().stream()
                              .limit(1)
                              .flatMap(
                                  first ->
                                      CLUSTER_DOMAINS.stream()
                                          .map(domain -> new Word(domain, first.span()))),
                          settings.searchWords().stream()));
              List<Word> servers = distinct(settings.nameserverWords().stream());
              List<Discard> lost =
                  reader.read(ResolvConf.generated(servers, search, List.of())).discards();
              boolean expanded =
                  node.all(KubeletSettings.class).stream()
                      .anyMatch(layer -> layer.expandedDnsConfig().orElse(false));
              return new KubeletCut(
                  node,
                  past(lost, Discard.Setting.NAMESERVER),
                  expanded ? List.of() : past(lost, Discard.Setting.SEARCH),
                  file);
            });
  }

  private static List<Word> past(List<Discard> lost, Discard.Setting setting) {
    return lost.stream()
        .filter(discard -> discard.setting() == setting && discard.number().isPresent())
        .map(Discard::word)
        .toList();
  }

  private static List<Word> distinct(Stream<Word> words) {
    Set<String> seen = new HashSet<>();
    return words.filter(word -> seen.add(word.text())).toList();
  }

  /** Keeps the first of the diagnoses that blame one word, as those of pods on one node do. */
  static <D extends Diagnosis> Stream<D> oncePerWord(Stream<D> diagnoses) {
    Set<Span> blamed = new HashSet<>();
    return diagnoses.filter(diagnosis -> blamed.add(diagnosis.evidence().get(0).span().original()));
  }
}
