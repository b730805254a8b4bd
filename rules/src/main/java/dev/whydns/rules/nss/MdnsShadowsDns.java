package dev.whydns.rules.nss;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.machine.Activity;
import dev.whydns.machine.Release;
import dev.whydns.net.DomainName;
import dev.whydns.nss.NssAction;
import dev.whydns.nss.NssSource;
import dev.whydns.nss.NssStatus;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.rules.edits.HostsLineEdits;
import dev.whydns.simulation.client.MdnsClaims;
import dev.whydns.simulation.host.Probes;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import java.util.List;
import java.util.Optional;

/**
 * {@code nss-mdns-shadows-dns}: an mDNS source ends the lookup for a {@code .local} name that DNS
 * holds.
 */
public final class MdnsShadowsDns extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "nss-mdns-shadows-dns",
          context -> Probes.everywhere(context).flatMap(probes -> check(probes).stream()));

  private static final DomainName ANY_HOST = DomainName.of("any-host");

  private final DomainName name;

  private MdnsShadowsDns(Draft draft, DomainName name) {
    super(draft);
    this.name = name;
  }

  /** Returns a name that never reaches DNS. */
  public DomainName name() {
    return name;
  }

  private static Optional<MdnsShadowsDns> check(Probes probes) {
    List<Located<DomainName>> domains =
        probes.settings().map(ResolverSettings::search).orElse(List.of()).stream()
            .filter(domain -> domain.value().isIn(DomainName.of("local")))
            .toList();
    return Shadowing.at(probes, domains.stream().map(domain -> ANY_HOST.under(domain.value())))
        .filter(one -> one.isLocal() && !Activity.of(probes.place(), Program.AVAHI).is(false))
        .flatMap(
            one ->
                judge(
                    one,
                    domains.stream().filter(domain -> one.name().isIn(domain.value())).findFirst())
                    .stream())
        .findFirst();
  }

  private static Optional<MdnsShadowsDns> judge(
      Shadowing one, Optional<Located<DomainName>> domain) {
    Place place = one.probes().place();
    Optional<NssSource> gate =
        one.gate(
            source ->
                source.name().text().startsWith("mdns")
                    && source.actionOn(NssStatus.NOTFOUND) == NssAction.RETURN);
    boolean claimed = gate.isPresent() && one.trace().steps(MdnsClaims.class).findAny().isPresent();
    boolean inDns = one.dns().isPresent() || domain.isPresent();
    // The model assumes a release that steps aside, and no mDNS source; a failure speaks against
    // both.
    boolean oldRelease =
        gate.isPresent()
            && Release.of(place, Program.NSS_MDNS).flatMap(Release::version).isEmpty()
            && (one.isShown()
                || ((inDns || one.name().labelCount() > 2)
                    && !one.symptoms().isEmpty()
                    && !one.probes().ask(one.name()).outcome().isFailure()));
    boolean unseenSource =
        one.orderUnknown()
            && one.isShown()
            && place.kind() == Place.Kind.NODE
            && !one.name().isIn(DomainName.of("cluster.local"));
    if (!(claimed && inDns) && !oldRelease && !unseenSource) {
      return Optional.empty();
    }
    String names =
        one.name().labels().get(0).equals(ANY_HOST.toString())
            ? "names under " + one.name().parent()
            : one.name().toString();
    Draft draft =
        Diagnosis.error(
            gate.map(source -> source.name().text()).orElse("an mDNS source")
                + " looks for "
                + names
                + " by multicast and then ends the lookup, so programs never ask DNS, though dig"
                + " does");
    gate.ifPresent(
        source ->
            draft.citing(
                HostsLineEdits.withCriteria(source), "a .local name gets no further than this"));
    domain.ifPresent(found -> draft.citing(found.span(), "this DNS domain lies under .local"));
    if (!claimed) {
      draft.toBeConfirmedBy(
          unseenSource
              ? Need.file(FilePath.NSSWITCH_CONF)
              : Assumption.CURRENT_NSS_MDNS.settledBy());
    }
    one.support(draft)
        .citing(Activity.of(place, Program.AVAHI).evidence())
        .fix(
            Fix.of(
                    "put dns before the mDNS source on the hosts line, or delete its"
                        + " [NOTFOUND=return]")
                .costing("lookups of .local names take longer")
                .editing(gate.map(HostsLineEdits::deleteCriteria).orElse(List.of())))
        .fix(
            Fix.of("stop and disable avahi-daemon")
                .costing("printers and other devices are not found by name"));
    return Optional.of(new MdnsShadowsDns(draft, one.name()));
  }
}
