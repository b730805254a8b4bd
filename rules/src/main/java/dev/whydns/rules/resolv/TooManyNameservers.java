package dev.whydns.rules.resolv;

import dev.whydns.cluster.ResolverCut;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.Discard;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Edit;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Prose;
import dev.whydns.view.NameKinds;
import dev.whydns.view.cluster.ClusterView;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Servers past the third are dropped. */
public final class TooManyNameservers extends Diagnosis {
  static final Rule RULE =
      HostTopics.EFFECTIVE_RESOLV_CONF.rule(
          "resolv-too-many-nameservers", TooManyNameservers::find);

  private static final String CUT_HERE = "the list is cut before this server";

  private final List<IpAddress> dropped;

  private TooManyNameservers(ResolvFile file, List<Located<IpAddress>> lost) {
    super(mend(describe(file, Located.values(lost), lost.get(0).span()), file, lost));
    this.dropped = Located.values(lost);
  }

  private TooManyNameservers(ResolverCut cut) {
    super(describe(cut));
    this.dropped =
        cut.nameservers().stream()
            .flatMap(word -> IpAddress.parseLenient(word.text()).stream())
            .toList();
  }

  /** Returns the servers that are never asked. */
  public List<IpAddress> dropped() {
    return dropped;
  }

  private static List<TooManyNameservers> find(Context context) {
    List<TooManyNameservers> found = new ArrayList<>();
    for (ResolvFile file : ResolvFile.allShown(context)) {
      List<Located<IpAddress>> lost = lost(file);
      // The branches of a template may each list three.
      if (file.settings().nameserversUnknown()) {
        context.unchecked(Need.file(FilePath.RESOLV_CONF));
      } else if (!lost.isEmpty()) {
        found.add(new TooManyNameservers(file, lost));
      }
    }
    ClusterView.of(context.view()).resolverCuts().stream()
        .filter(cut -> !cut.nameservers().isEmpty())
        .forEach(cut -> found.add(new TooManyNameservers(cut)));
    return ResolvFile.oncePerWord(found);
  }

  private static List<Located<IpAddress>> lost(ResolvFile file) {
    List<IpAddress> kept = Located.values(file.settings().nameservers());
    return file.lost(Discard.Setting.NAMESERVER)
        .filter(discard -> discard.reason() == Discard.Reason.TOO_MANY)
        .map(Discard::word)
        .flatMap(word -> IpAddress.parseLenient(word.text().strip()).map(word::holding).stream())
        .filter(server -> !kept.contains(server.value()))
        .toList();
  }

  private static boolean losesAllPrivateServers(ResolvFile file, List<IpAddress> dropped) {
    return dropped.stream().anyMatch(IpAddress::isPrivate)
        && file.settings().nameservers().stream().noneMatch(kept -> kept.value().isPrivate());
  }

  /** Returns the names that a dropped server was seen to answer. */
  private static List<String> answeredBy(ResolvFile file, List<IpAddress> dropped) {
    return file.place().all(SeenLookup.class).stream()
        .filter(seen -> !seen.isFailure())
        .filter(seen -> seen.server().map(Endpoint::address).filter(dropped::contains).isPresent())
        .map(seen -> seen.domainName().absolute())
        .toList();
  }

  private static Draft describe(ResolvFile file, List<IpAddress> dropped, Span first) {
    boolean privateLost = losesAllPrivateServers(file, dropped);
    List<String> answered = answeredBy(file, dropped);
    Predicate<DomainName> missed =
        name ->
            (privateLost && NameKinds.looksPrivate(name))
                || answered.stream().anyMatch(full -> full.startsWith(name.absolute()));
    String message = "%s takes only the first three nameservers, and drops %s";
    return Diagnosis.warning(message.formatted(file.reader(), Prose.list(dropped)))
        .at(file.place())
        .citing(first, CUT_HERE)
        .restingOn(file.release())
        .explaining(file.here().failures(seen -> missed.test(seen.domainName())));
  }

  private static Draft describe(ResolverCut cut) {
    String message = "the kubelet gives a pod only three nameservers, and drops ";
    String fix =
        "keep three servers at most in the kubelet's resolvConf file and the pod's dnsConfig"
            + " together";
    return Diagnosis.warning(message + Prose.list(cut.nameservers()))
        .at(cut.place())
        .affecting(cut.alike())
        .citing(cut.nameservers().get(0).span(), CUT_HERE)
        .restingOn(cut.basis())
        .fix(
            Fix.of(fix)
                .editing(ResolvEdits.deleteServers(cut.nameservers().stream().map(Word::span))));
  }

  private static Draft mend(Draft draft, ResolvFile file, List<Located<IpAddress>> lost) {
    List<Edit> edits = ResolvEdits.deleteServers(spare(file, lost).stream().map(Located::span));
    String forwarder =
        "list a local forwarder such as systemd-resolved or dnsmasq, and give it all the servers";
    return draft
        .fix(Fix.of("keep the three servers that matter, and delete the others").editing(edits))
        .fix(Fix.of(forwarder).costing("one more service to run"));
  }

  /**
   * Returns the servers that can go: those listed twice, or else dropped ones that nobody needs.
   */
  private static List<Located<IpAddress>> spare(ResolvFile file, List<Located<IpAddress>> lost) {
    Set<IpAddress> listed = new HashSet<>();
    List<Located<IpAddress>> repeats =
        file.settings().nameservers().stream().filter(kept -> !listed.add(kept.value())).toList();
    if (repeats.size() >= lost.size()) {
      return repeats;
    }
    List<IpAddress> dropped = Located.values(lost);
    boolean needed = losesAllPrivateServers(file, dropped) || !answeredBy(file, dropped).isEmpty();
    return needed ? List.of() : lost;
  }
}
