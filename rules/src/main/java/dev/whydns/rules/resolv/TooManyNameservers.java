package dev.whydns.rules.resolv;

import static java.util.stream.Collectors.toSet;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.Discard;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.source.Edit;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Prose;
import dev.whydns.view.NameKinds;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** {@code resolv-too-many-nameservers}: servers past the third are dropped. */
public final class TooManyNameservers extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "resolv-too-many-nameservers",
          context ->
              KubeletCut.oncePerWord(
                  Stream.concat(
                          ResolvFile.readByLibc(context).map(TooManyNameservers::check),
                          KubeletCut.all(context).map(TooManyNameservers::check))
                      .flatMap(Optional::stream)));

  private final List<IpAddress> dropped;

  private TooManyNameservers(Draft draft, List<IpAddress> dropped) {
    super(draft);
    this.dropped = dropped;
  }

  /** Returns the servers that are never asked. */
  public List<IpAddress> dropped() {
    return dropped;
  }

  private static Optional<TooManyNameservers> check(ResolvFile file) {
    List<IpAddress> kept = Located.values(file.settings().nameservers());
    List<Located<IpAddress>> lost =
        file.lost(Discard.Setting.NAMESERVER)
            .filter(discard -> discard.reason() == Discard.Reason.TOO_MANY)
            .flatMap(
                discard ->
                    IpAddress.parseLenient(discard.word().text().strip())
                        .filter(address -> !kept.contains(address))
                        .map(discard.word()::holding)
                        .stream())
            .toList();
    // The branches of a template may each list three.
    if (lost.isEmpty() || file.settings().nameserversUnknown()) {
      return Optional.empty();
    }
    List<IpAddress> dropped = Located.values(lost);
    boolean onlyPrivateLost =
        dropped.stream().anyMatch(IpAddress::isPrivate)
            && kept.stream().noneMatch(IpAddress::isPrivate);
    Set<String> onlyThere =
        file.place().all(SeenLookup.class).stream()
            .filter(
                seen ->
                    !seen.isFailure()
                        && seen.server()
                            .filter(server -> dropped.contains(server.address()))
                            .isPresent())
            .map(seen -> seen.domainName().absolute())
            .collect(toSet());
    Set<IpAddress> listed = new HashSet<>();
    List<Span> repeats =
        file.settings().nameservers().stream()
            .filter(server -> !listed.add(server.value()))
            .map(Located::span)
            .toList();
    // Deleting the dropped ones changes nothing, so it is no cure if they are missed.
    Stream<Span> spare =
        repeats.size() >= lost.size()
            ? repeats.stream()
            : lost.stream()
                .filter(server -> !onlyPrivateLost && onlyThere.isEmpty())
                .map(Located::span);
    Draft draft =
        Diagnosis.warning(
                file.reader()
                    + " takes only the first three nameservers, and drops "
                    + Prose.list(dropped))
            .at(file.place())
            .citing(lost.get(0).span(), "the list is cut before this server")
            .restingOn(file.release())
            .explaining(
                file.failures(
                    seen ->
                        (onlyPrivateLost && NameKinds.looksPrivate(seen.domainName()))
                            || onlyThere.stream()
                                .anyMatch(name -> name.startsWith(seen.domainName().absolute()))))
            .fix(
                Fix.of("keep the three servers that matter, and delete the others")
                    .editing(deleting(spare)))
            .fix(
                Fix.of(
                        "list a local forwarder such as systemd-resolved or dnsmasq, and give it"
                            + " all the servers")
                    .costing("one more service to run"));
    return Optional.of(new TooManyNameservers(draft, dropped));
  }

  private static Optional<TooManyNameservers> check(KubeletCut cut) {
    List<IpAddress> dropped =
        cut.servers().stream()
            .flatMap(word -> IpAddress.parseLenient(word.text()).stream())
            .toList();
    return cut.servers().stream()
        .findFirst()
        .map(
            first ->
                new TooManyNameservers(
                    Diagnosis.warning(
                            "the kubelet gives a pod only three nameservers, and drops "
                                + Prose.list(cut.servers()))
                        .at(cut.place())
                        .citing(first.span(), "the list is cut before this server")
                        .restingOn(cut.basis())
                        .fix(
                            Fix.of(
                                    "keep three servers at most in the kubelet's resolvConf file"
                                        + " and the pod's dnsConfig together")
                                .editing(deleting(cut.servers().stream().map(Word::span)))),
                    dropped));
  }

  private static List<Edit> deleting(Stream<Span> servers) {
    return Words.together(servers.map(ResolvEdits::deleteServer).toList());
  }
}
