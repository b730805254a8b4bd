package dev.whydns.rules.resolved;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.edits.ResolvedEdits;
import dev.whydns.rules.resolved.ResolvedUse.Attempt;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Span;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.SeenLookup.Result;
import dev.whydns.text.Printable;
import dev.whydns.trace.Outcome;
import dev.whydns.view.resolved.DnsScope;
import dev.whydns.view.resolved.NameRoute;
import dev.whydns.view.resolved.Resolved;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * {@code resolved-tls-fails}: systemd-resolved asks only over TLS, and its servers do not serve
 * that.
 */
public final class TlsFails extends Diagnosis {
  static final Rule RULE =
      ResolvedUse.rule(ServerTopics.RESOLVED, "resolved-tls-fails", TlsFails::find);

  private TlsFails(Draft draft) {
    super(draft);
  }

  private static List<TlsFails> find(ResolvedUse use) {
    List<TlsFails> found = new ArrayList<>();
    for (DnsScope scope : use.scopesWithServers()) {
      use.resolved()
          .strictTls(scope)
          .flatMap(setting -> judge(use, scope, setting))
          .ifPresent(found::add);
    }
    return found;
  }

  private static Optional<TlsFails> judge(ResolvedUse use, DnsScope scope, Span setting) {
    Predicate<NameRoute> through = route -> route.scopes().contains(scope);
    List<Attempt> failures =
        use.failures(through)
            .filter(it -> !it.endedIn(Result.NXDOMAIN) && !it.endedIn(Result.NO_DATA))
            .filter(
                it ->
                    it.sighting().trace().outcome() != Outcome.FAILED
                        || !it.sighting().isPredictedToFail())
            .toList();
    List<SeenLookup> plain = askedDirectly(use, scope, Endpoint.DNS_PORT);
    List<SeenLookup> secure = askedDirectly(use, scope, Endpoint.TLS_PORT);
    boolean speaksTls = secure.stream().anyMatch(TlsFails::gotReply);
    boolean lacksName = plain.stream().anyMatch(it -> it.isFailure() && gotReply(it));
    boolean allSilent = !plain.isEmpty() && plain.stream().noneMatch(TlsFails::gotReply);
    if (failures.isEmpty()
        || use.anyWorks(through)
        || allSilent
        || (lacksName && (secure.isEmpty() || speaksTls))) {
      return Optional.empty();
    }
    IpAddress first = scope.endpoints().get(0).address();
    String why =
        speaksTls ? "it does not accept that server's certificate" : "gets no answer that way";
    Draft draft =
        Diagnosis.error("systemd-resolved asks %s only over TLS, and %s".formatted(scope, why))
            .about(scope.name())
            .citing(setting, "with this, it never falls back to port 53");
    for (SeenLookup seen : Iterables.concat(secure, plain)) {
      draft =
          seen.isFailure()
              ? draft.explaining(seen.evidence())
              : draft.citing(List.of(seen.evidence()));
    }
    if (secure.isEmpty() || speaksTls) {
      String name = Printable.shellWord(failures.get(0).seen().name());
      draft.toBeConfirmedBy(
          new Need("dig %s @%s %s".formatted(speaksTls ? "+tls-ca" : "+tls", first, name)));
    }
    draft.fix(
        relax(use.resolved(), scope, setting)
            .costing("queries may go unencrypted")
            .loweringSecurity());
    draft.fix("give it a server that speaks TLS, with the name in its certificate: ADDRESS#NAME");
    return Optional.of(new TlsFails(use.support(draft, failures)));
  }

  private static List<SeenLookup> askedDirectly(ResolvedUse use, DnsScope scope, int port) {
    List<Endpoint> servers =
        Lists.transform(scope.endpoints(), it -> new Endpoint(it.address(), port));
    return use.here().place().all(SeenLookup.class).stream()
        .filter(seen -> seen.serverChosen() && seen.server().filter(servers::contains).isPresent())
        .toList();
  }

  private static boolean gotReply(SeenLookup seen) {
    return seen.result().provesReply(true);
  }

  private static Fix relax(Resolved resolved, DnsScope scope, Span setting) {
    boolean global =
        resolved
            .settings()
            .assignment("DNSOverTLS")
            .filter(line -> line.span().equals(setting))
            .isPresent();
    if (global || scope.isGlobal()) {
      return Fix.of("set DNSOverTLS=opportunistic, and restart systemd-resolved")
          .editing(ResolvedEdits.set(resolved, "DNSOverTLS=opportunistic"));
    }
    String device = ResolvedEdits.device(scope).orElse("LINK");
    return Fix.of(
        "allow plain DNS on that link, and then in its profile too: resolvectl dnsovertls "
            + device
            + " opportunistic");
  }
}
