package dev.whydns.rules.nss;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.nss.NssCriterion;
import dev.whydns.nss.NssLine;
import dev.whydns.nss.NssSource;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.rules.edits.HostsLineEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.FilePath;
import dev.whydns.source.Span;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Prose;
import dev.whydns.text.StrayCharacters;
import dev.whydns.view.HostsOrder;
import dev.whydns.view.NameKinds;
import dev.whydns.view.PlaceView;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** No source on the hosts line takes a name to DNS. */
public final class DnsNeverAsked extends Diagnosis {
  static final Rule RULE =
      HostTopics.NSSWITCH
          .or(HostTopics.ANSWERS)
          .ruleAtEachPlace("nss-dns-never-asked", DnsNeverAsked::find);

  private static final String ADD_DNS = "add dns to the hosts line, as in 'hosts: files dns'";

  private final List<NssSource> sources;

  private DnsNeverAsked(PlaceView here, HostsOrder order) {
    super(describe(here, order, cause(here, order)));
    this.sources = order.chain().sources();
  }

  private DnsNeverAsked(Shadowing name) {
    super(describe(name).fix("make the hosts line reach dns, as in 'hosts: files dns'"));
    this.sources = List.of();
  }

  /** Returns the sources in effect, or none if the input does not show them. */
  public List<NssSource> sources() {
    return sources;
  }

  private static Optional<DnsNeverAsked> find(PlaceView here) {
    if (here.hostsOrder().isEmpty()) {
      return suspect(here).map(DnsNeverAsked::new);
    }
    return here.hostsOrder()
        .filter(order -> order.chain().line().isPresent() && order.chain().loadFailure().isEmpty())
        .filter(order -> order.dnsSource().isEmpty())
        .map(order -> new DnsNeverAsked(here, order));
  }

  /** dig finds a public name, no program finds anything, and nothing else sets them apart. */
  private static Optional<Shadowing> suspect(PlaceView here) {
    if (here.place().kind() != Place.Kind.NODE
        || !LibcLookups.at(here).allMatch(SeenLookup::isFailure)
        || here.seen().anyMatch(seen -> seen.isDirect() && seen.isFailure())
        || !here.settings().value().map(DnsNeverAsked::isReadAlikeByAll).orElse(true)
        || here.path(FilePath.RESOLV_CONF).rootOnly().isPresent()) {
      return Optional.empty();
    }
    return Shadowing.at(here, Stream.empty()).stream()
        .filter(one -> one.pointsToUnseenLine() && !one.isResolvedInSight())
        .filter(one -> NameKinds.looksComplete(one.name()))
        .findFirst();
  }

  private static boolean isReadAlikeByAll(ResolverSettings settings) {
    return settings.nameservers().size() == 1
        && settings.ndots() <= 1
        && settings.discards().isEmpty();
  }

  private record Cause(Span blamed, String why, Fix fix) {}

  private static Cause cause(PlaceView here, HostsOrder order) {
    if (order.stopper().isPresent() && order.lists("dns")) {
      NssSource stopper = order.stopper().get();
      return new Cause(
          stopper.criteria().stream().map(NssCriterion::span).reduce(stopper.span(), Span::through),
          Prose.quote(stopper) + " ends every lookup before dns is reached",
          Fix.of("delete the brackets after " + Prose.quote(stopper.name()))
              .editing(HostsLineEdits.deleteCriteria(stopper)));
    }
    for (NssSource source : order.chain().sources()) {
      if (source.probablyMeant().isPresent()) {
        String stray =
            StrayCharacters.in(source.span().text())
                .map(what -> " (it holds " + what + ")")
                .orElse("");
        return new Cause(
            source.span(),
            "there is no source " + Prose.quote(source.name()) + stray,
            Fix.of(ADD_DNS).editing(Words.replace(source.name(), source.probablyMeant().get())));
      }
    }
    NssLine line = order.chain().line().orElseThrow();
    if (line.ignoredTail().isPresent() || line.syntaxError().isPresent()) {
      return new Cause(
          line.span(),
          "glibc stops reading the hosts line at a fault in its brackets",
          Fix.of(
              "put one pair of brackets after a source, as in [NOTFOUND=return UNAVAIL=continue]"));
    }
    String why =
        order.reaches("resolve")
            ? "the hosts line leaves that to systemd-resolved, which is not running"
            : "no source on the hosts line asks it";
    return new Cause(
        line.span(), why, Fix.of(ADD_DNS).editing(HostsLineEdits.addLast(here, "dns")));
  }

  private static Draft describe(PlaceView here, HostsOrder order, Cause cause) {
    Draft draft =
        Diagnosis.error("programs that use glibc never ask DNS, because " + cause.why)
            .at(here.place())
            .about("hosts")
            .citing(cause.blamed, "dig and nslookup do not read this line")
            .explaining(LibcLookups.failures(here))
            .fix(cause.fix);
    return order.reaches("resolve")
        ? draft.restingOn(here.runs(Program.RESOLVED)).fix("start systemd-resolved")
        : draft;
  }

  private static Draft describe(Shadowing one) {
    String message =
        "DNS answers for %s and programs still do not find it, so the hosts line of nsswitch.conf"
            + " probably keeps them from asking";
    return one.support(Diagnosis.warning(message.formatted(one.name())).citing(one.symptoms()))
        .about("hosts")
        .toBeConfirmedBy(Need.file(FilePath.NSSWITCH_CONF));
  }
}
