package dev.whydns.rules.nss;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.nss.NssAction;
import dev.whydns.nss.NssSource;
import dev.whydns.nss.NssStatus;
import dev.whydns.rules.edits.HostsLineEdits;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.view.PlaceView;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.view.step.SourceEnded;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An mDNS source ends the lookup for a {@code .local} name that DNS holds. */
public final class MdnsShadowsDns extends Diagnosis {
  static final Rule RULE =
      HostTopics.NSSWITCH
          .or(HostTopics.ANSWERS)
          .ruleAtEachOrigin("nss-mdns-shadows-dns", MdnsShadowsDns::find);

  private static final DomainName LOCAL = DomainName.of("local");
  private static final DomainName ANY_HOST = DomainName.of("any-host");

  private final DomainName name;

  private MdnsShadowsDns(Shadowing one, Optional<Need> doubt) {
    super(mend(describe(one, doubt), one));
    this.name = one.name();
  }

  /** Returns a name that never reaches DNS. */
  public DomainName name() {
    return name;
  }

  private static Optional<MdnsShadowsDns> find(PlaceView here) {
    if (here.runs(Program.AVAHI).is(false)) {
      return Optional.empty();
    }
    return Shadowing.at(here, localDomains(here).map(domain -> ANY_HOST.under(domain.value())))
        .stream()
        .filter(one -> one.name().parent().isIn(LOCAL))
        .flatMap(one -> judge(one).stream())
        .findFirst();
  }

  private static Optional<MdnsShadowsDns> judge(Shadowing one) {
    PlaceView here = one.here();
    if (gate(one).isEmpty()) {
      boolean suspected =
          one.pointsToUnseenLine()
              && here.place().kind() == Place.Kind.NODE
              && !ClusterView.of(here.view()).names().isClusterName(one.name(), here.place());
      return suspected
          ? Optional.of(new MdnsShadowsDns(one, Optional.of(Need.file(FilePath.NSSWITCH_CONF))))
          : Optional.empty();
    }
    boolean claimed =
        one.trace()
            .decisions(SourceEnded.class)
            .anyMatch(ended -> isMdns(ended.source()) && ended.status() == NssStatus.NOTFOUND);
    boolean inDns = one.dns().isPresent() || domainOf(one).isPresent();
    // The model assumes a release that leaves long names to DNS. A failure points to an older one.
    boolean mayBeInDns =
        (inDns || one.name().labelCount() > 2) && !here.ask(one.name()).outcome().isFailure();
    boolean oldRelease =
        here.version(Program.NSS_MDNS).isEmpty()
            && (one.isShown() || (mayBeInDns && !one.symptoms().isEmpty()));
    if (!(claimed && inDns) && !oldRelease) {
      return Optional.empty();
    }
    return Optional.of(
        new MdnsShadowsDns(
            one,
            claimed ? Optional.empty() : Optional.of(Assumption.CURRENT_NSS_MDNS.settledBy())));
  }

  private static boolean isMdns(NssSource source) {
    return source.name().text().startsWith("mdns");
  }

  private static Optional<NssSource> gate(Shadowing one) {
    return one.gate(
        source -> isMdns(source) && source.actionOn(NssStatus.NOTFOUND) == NssAction.RETURN);
  }

  private static Stream<Located<DomainName>> localDomains(PlaceView here) {
    return here.searchList().stream().filter(domain -> domain.value().isIn(LOCAL));
  }

  private static Optional<Located<DomainName>> domainOf(Shadowing one) {
    return localDomains(one.here()).filter(domain -> one.name().isIn(domain.value())).findFirst();
  }

  private static Draft describe(Shadowing one, Optional<Need> doubt) {
    DomainName parent = one.name().parent();
    Object names = one.name().equals(ANY_HOST.under(parent)) ? "names under " + parent : one.name();
    boolean ifOld = doubt.equals(Optional.of(Assumption.CURRENT_NSS_MDNS.settledBy()));
    String who =
        gate(one).map(source -> source.name().text()).orElse("an mDNS source")
            + (ifOld ? ", if it is older than 0.14," : "");
    String message =
        "%s looks for %s by multicast and then ends the lookup, so programs never ask DNS, though"
            + " dig does";
    Draft draft = Diagnosis.error(message.formatted(who, names));
    gate(one)
        .map(HostsLineEdits::withCriteria)
        .ifPresentOrElse(
            source -> draft.citing(source, "a .local name gets no further than this"),
            () -> draft.citing(one.symptoms()));
    domainOf(one)
        .ifPresent(found -> draft.citing(found.span(), "this DNS domain lies under .local"));
    doubt.ifPresent(draft::toBeConfirmedBy);
    return (ifOld ? one.support(draft, Assumption.CURRENT_NSS_MDNS) : one.support(draft))
        .citing(one.here().runs(Program.AVAHI).evidence());
  }

  private static Draft mend(Draft draft, Shadowing one) {
    String reorder =
        "put dns before the mDNS source on the hosts line, or delete its [NOTFOUND=return]";
    return draft
        .fix(
            Fix.of(reorder)
                .costing("lookups of .local names take longer")
                .editing(gate(one).map(HostsLineEdits::deleteCriteria).orElse(List.of())))
        .fix(
            Fix.of("stop and disable avahi-daemon")
                .costing("printers and other devices are not found by name"));
  }
}
