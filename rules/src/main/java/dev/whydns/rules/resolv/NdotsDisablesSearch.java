package dev.whydns.rules.resolv;

import static java.util.stream.Collectors.toSet;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.text.Prose;
import dev.whydns.trace.Client;
import dev.whydns.trace.Outcome;
import dev.whydns.view.DnsAnswer;
import dev.whydns.view.NameKinds;
import dev.whydns.view.PlaceView;
import dev.whydns.view.step.SearchSkipped;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A client never tries the search list for a name that needs it. */
public final class NdotsDisablesSearch extends Diagnosis {
  static final Rule RULE =
      HostTopics.EFFECTIVE_RESOLV_CONF.rule(
          "resolv-ndots-disables-search", NdotsDisablesSearch::find);

  private static final IpAddress DOCKER = IpAddress.of("127.0.0.11");

  private final int ndots;

  private NdotsDisablesSearch(SearchWalk walk, DomainName full) {
    super(
        describe(walk, full)
            .fix(raise(walk.here(), walk.settings(), walk.name().labelCount()))
            .fix("write the name in full: " + full));
    this.ndots = walk.settings().ndots();
  }

  private NdotsDisablesSearch(PlaceView here, ResolverSettings settings) {
    super(describe(here, settings).fix(raise(here, settings, 1)));
    this.ndots = 0;
  }

  /** Returns the number of dots from which a name is tried only as it stands. */
  public int ndots() {
    return ndots;
  }

  private static List<NdotsDisablesSearch> find(Context context) {
    List<NdotsDisablesSearch> found = new ArrayList<>();
    for (SearchWalk walk : SearchWalk.all(context)) {
      if (walk.seenToFail()) {
        find(walk).or(() -> walk.ifMusl().flatMap(NdotsDisablesSearch::find)).ifPresent(found::add);
      }
    }
    Set<Place> reported = found.stream().map(one -> one.place().orElseThrow()).collect(toSet());
    for (PlaceView here : context.view().origins()) {
      if (here.libc().equals(Client.MUSL) && !reported.contains(here.place())) {
        here.settings()
            .value()
            .filter(settings -> settings.ndots() == 0 && !domains(settings).isEmpty())
            .ifPresent(settings -> found.add(new NdotsDisablesSearch(here, settings)));
      }
    }
    return found;
  }

  private static Optional<NdotsDisablesSearch> find(SearchWalk walk) {
    if (!walk.trace().has(SearchSkipped.class) || walk.trace().outcome() == Outcome.ANSWERED) {
      return Optional.empty();
    }
    PlaceView here = walk.here();
    Optional<DomainName> full =
        walk.searched().stream().filter(name -> here.answer(name).isPresent()).findFirst();
    boolean clientKnown =
        walk.trace().client().equals(Client.NETTY) || here.libc().equals(Client.MUSL);
    if (full.isEmpty() && clientKnown && !NameKinds.looksComplete(walk.name())) {
      full =
          walk.searched().stream()
              .filter(name -> !here.ask(name).outcome().isFailure())
              .findFirst();
    }
    return full.map(name -> new NdotsDisablesSearch(walk, name));
  }

  private static Draft describe(SearchWalk walk, DomainName full) {
    String client = walk.trace().client().equals(Client.NETTY) ? "Netty" : "musl";
    String message = "with ndots:%s, %s asks for %s only as it stands, and never for %s";
    Draft draft =
        Diagnosis.warning(message.formatted(walk.settings().ndots(), client, walk.name(), full));
    walk.settings()
        .optionSpan("ndots")
        .ifPresent(
            option -> draft.citing(option, "a name with this many dots skips the search list"));
    draft.citing(walk.domainOf(full).orElseThrow().span(), "this domain is not tried");
    Optional<DnsAnswer> answer = walk.here().answer(full);
    if (answer.isPresent()) {
      draft.citing(answer.get().evidence());
    } else if (walk.name().labelCount() > 1) {
      draft.toBeConfirmedBy(SearchWalk.dig(full));
    }
    return walk.support(draft);
  }

  private static Draft describe(PlaceView here, ResolverSettings settings) {
    // Docker sets ndots:0 on every user-defined network, whether short names are in use or not.
    Severity severity = isDockers(settings) ? Severity.INFO : Severity.WARNING;
    String message = "with ndots:0, musl never tries short names under ";
    return Diagnosis.draft(severity, message + Prose.list(domains(settings)))
        .at(here.place())
        .citing(
            settings.optionSpan("ndots").orElseThrow(), "every name has at least this many dots")
        .restingOn(here.libcReader());
  }

  private static Fix raise(PlaceView here, ResolverSettings settings, int ndots) {
    return isDockers(settings)
        ? Fix.of("start the container with --dns-option ndots:" + ndots)
        : Fix.of("set options ndots:" + ndots)
            .editing(ResolvEdits.setNdots(here.place(), settings, ndots));
  }

  private static List<DomainName> domains(ResolverSettings settings) {
    return Located.values(settings.search()).stream().filter(domain -> !domain.isRoot()).toList();
  }

  private static boolean isDockers(ResolverSettings settings) {
    return Located.values(settings.nameservers()).contains(DOCKER);
  }
}
