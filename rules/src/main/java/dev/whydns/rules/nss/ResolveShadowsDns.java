package dev.whydns.rules.nss;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.nss.NssSource;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.resolved.StubListener;
import dev.whydns.rules.edits.HostsLineEdits;
import dev.whydns.rules.edits.ResolvedEdits;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Edit;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.text.Prose;
import dev.whydns.view.PlaceView;
import dev.whydns.view.View;
import dev.whydns.view.programs.Servers;
import dev.whydns.view.resolved.DnsScope;
import dev.whydns.view.resolved.Resolved;
import dev.whydns.view.step.HostsMatch;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** {@code resolve} answers first, and systemd-resolved does not use the servers of resolv.conf. */
public final class ResolveShadowsDns extends Diagnosis {
  static final Rule RULE =
      HostTopics.NSSWITCH
          .or(HostTopics.ANSWERS)
          .ruleAtEachOrigin("nss-resolve-shadows-dns", ResolveShadowsDns::find);

  private static final Set<Endpoint> STUBS = Set.of(StubListener.STUB, StubListener.PROXY);

  private final List<IpAddress> bypassed;

  private ResolveShadowsDns(Shadowing one, Split split) {
    super(mend(describe(one, split), one, split));
    this.bypassed = split.digs.map(Located::value).stream().toList();
  }

  /** Returns the servers that dig asks and programs do not, if the input names them. */
  public List<IpAddress> bypassed() {
    return bypassed;
  }

  /** The server that dig asks, beside those of systemd-resolved. */
  private record Split(Optional<Located<IpAddress>> digs, Resolved resolved) {
    Stream<ServerAddress> servers() {
      return resolved.scopes().stream()
          .filter(DnsScope::isUsable)
          .flatMap(scope -> scope.servers().stream());
    }

    List<IpAddress> addresses() {
      return servers().map(server -> server.endpoint().address()).toList();
    }

    boolean allShown() {
      return resolved.linksKnown().is(true)
          && resolved.isGlobalShown()
          && resolved.scopes().stream().filter(DnsScope::isUsable).noneMatch(DnsScope::isOpenEnded);
    }

    boolean shares() {
      return digs.isPresent() && addresses().contains(digs.get().value());
    }

    boolean isProven() {
      return digs.isPresent() && allShown() && !shares();
    }
  }

  private static Optional<ResolveShadowsDns> find(PlaceView here) {
    Optional<Located<IpAddress>> digs = here.nameservers().stream().findFirst();
    boolean digAsksStub =
        digs.filter(server -> STUBS.contains(Endpoint.dns(server.value()))).isPresent()
            || here.seen()
                .anyMatch(
                    seen ->
                        !seen.serverChosen() && seen.server().filter(STUBS::contains).isPresent());
    Optional<Resolved> resolved = Servers.of(here.view()).resolved(here.place());
    if (digAsksStub || resolved.isEmpty() || here.runs(Program.RESOLVED).is(false)) {
      return Optional.empty();
    }
    for (Shadowing one : Shadowing.at(here, Stream.of(View.OUTSIDE_NAME))) {
      boolean goesToResolved =
          gate(one).isPresent() || (one.pointsToUnseenLine() && one.isResolvedInSight());
      if (!goesToResolved || one.trace().has(HostsMatch.class)) {
        continue;
      }
      Split split = new Split(digs, resolved.get());
      if (split.isProven() || (one.isShown() && !isSeenToShare(split))) {
        return Optional.of(new ResolveShadowsDns(one, split));
      }
    }
    return Optional.empty();
  }

  /** By default resolved reads resolv.conf, but that assumption yields to a lookup that failed. */
  private static boolean isSeenToShare(Split split) {
    return split.shares()
        && (split.allShown()
            || split.resolved.isStatusShown()
            || split.resolved.isIn(ResolvConfMode.UPLINK));
  }

  private static Optional<NssSource> gate(Shadowing one) {
    return one.gate(source -> source.is("resolve"));
  }

  private static Draft describe(Shadowing one, Split split) {
    boolean fails = one.isShown() || (one.dns().isPresent() && one.trace().outcome().isFailure());
    Optional<ServerAddress> other = split.shares() ? Optional.empty() : split.servers().findFirst();
    String theirs =
        split.digs.map(server -> server + " from resolv.conf").orElse("the servers of resolv.conf");
    String instead =
        other.isEmpty() ? "does not use " : "asks " + Prose.list(split.addresses()) + " and not ";
    String effect =
        fails
            ? "dig finds " + one.name() + " and they do not"
            : "they can get other answers than dig";
    String message =
        "programs send their lookups to systemd-resolved, which "
            + instead
            + theirs
            + ", so "
            + effect;
    Draft draft =
        Diagnosis.draft(
            fails || !one.symptoms().isEmpty() ? Severity.ERROR : Severity.WARNING, message);
    gate(one)
        .map(HostsLineEdits::withCriteria)
        .ifPresentOrElse(
            source -> draft.citing(source, "what systemd-resolved says is final"),
            () -> draft.toBeConfirmedBy(Need.file(FilePath.NSSWITCH_CONF)));
    split.digs.ifPresent(
        server -> draft.citing(server.span(), "only dig and its like ask this server"));
    other.ifPresent(server -> draft.citing(server.span(), "systemd-resolved asks this one"));
    return one.support(split.isProven() ? draft : draft.toBeConfirmedBy(Resolved.STATUS))
        .about("resolve");
  }

  private static Draft mend(Draft draft, Shadowing one, Split split) {
    String setting = "DNS=" + split.digs.map(Located::toString).orElse("ADDRESS");
    String give =
        "give systemd-resolved the server: "
            + setting
            + " and Domains=~. in resolved.conf or a drop-in";
    List<Edit> set =
        split.digs.isEmpty() ? List.of() : ResolvedEdits.set(split.resolved, setting, "Domains=~.");
    List<Edit> takeOff =
        gate(one).map(source -> HostsLineEdits.leaveToDns(one.here(), source)).orElse(List.of());
    return draft
        .fix(Fix.of(give).editing(set))
        .fix(
            Fix.of("take resolve and its brackets off the hosts line, and keep dns on it")
                .costing("programs lose resolved's cache and per-link routing")
                .editing(takeOff));
  }
}
