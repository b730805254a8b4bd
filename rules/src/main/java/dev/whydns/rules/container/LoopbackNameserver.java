package dev.whydns.rules.container;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.IpAddress;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.resolved.StubListener;
import dev.whydns.rules.edits.ManifestEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Severity;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import dev.whydns.trace.Trace;
import dev.whydns.view.PlaceView;
import dev.whydns.view.View;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.view.cluster.PodView;
import dev.whydns.view.step.NoListener;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A pod or container has its own loopback, so a nameserver there is not the host's resolver. */
public final class LoopbackNameserver extends Diagnosis {
  static final Rule RULE =
      HostTopics.PODS_OR_CONTAINERS.rule("container-loopback-nameserver", LoopbackNameserver::find);

  private final IpAddress nameserver;

  private LoopbackNameserver(View view, NoListener miss, Set<Trace> traces) {
    super(mend(describe(view, miss, traces), view, miss.sender(), addressOf(miss)));
    this.nameserver = addressOf(miss);
  }

  /** Returns the loopback address on which nothing listens. */
  public IpAddress nameserver() {
    return nameserver;
  }

  private static List<LoopbackNameserver> find(Context context) {
    View view = context.view();
    Map<Span, NoListener> misses = new LinkedHashMap<>();
    SetMultimap<Span, Trace> traces = LinkedHashMultimap.create();
    for (Trace trace : view.plannedTraces()) {
      for (NoListener miss : trace.decisions(NoListener.class).toList()) {
        if (isOwnLoopback(view.at(trace.origin()), miss) && trace.lookup().server().isEmpty()) {
          Span line = miss.server().why().get(0).span();
          misses.putIfAbsent(line, miss);
          traces.put(line, trace);
        }
      }
    }
    misses.keySet().removeIf(line -> view.sightings().anyWorks(failing(traces.get(line))));
    List<LoopbackNameserver> found = new ArrayList<>();
    misses.forEach((line, miss) -> found.add(new LoopbackNameserver(view, miss, traces.get(line))));
    return found;
  }

  private static boolean isOwnLoopback(PlaceView here, NoListener miss) {
    Place place = here.place();
    if (!miss.sender().equals(place)
        || place.kind() == Place.Kind.NODE
        || here.sharesHostNetwork()) {
      return false;
    }
    // A client with no nameserver also asks loopback, but that is another fault.
    boolean listed =
        here.settings().value().stream()
            .flatMap(settings -> settings.nameserverWords().stream())
            .flatMap(word -> IpAddress.parseLenient(word.text()).stream())
            .anyMatch(addressOf(miss)::equals);
    return listed && addressOf(miss).isLoopback() && !miss.server().why().isEmpty();
  }

  private static IpAddress addressOf(NoListener miss) {
    return miss.server().endpoint().address();
  }

  private static Predicate<Trace> failing(Set<Trace> traces) {
    return trace -> traces.contains(trace) && trace.outcome().isFailure();
  }

  private static Draft describe(View view, NoListener miss, Set<Trace> traces) {
    ClusterView cluster = ClusterView.of(view);
    Place place = miss.sender();
    Set<Place> others = new LinkedHashSet<>();
    traces.forEach(
        trace -> cluster.pod(trace.origin()).ifPresent(pod -> others.addAll(pod.alikePods())));
    others.remove(place);
    boolean fatal = traces.stream().anyMatch(failing(traces));
    String like =
        others.isEmpty()
            ? ""
            : " (like " + Prose.count(others.size(), "other pod", "other pods") + ")";
    String message =
        "%s%s has %s as a nameserver, but that is its own loopback, where nothing listens%s";
    String effect = fatal ? ", so its lookups fail" : "";
    Draft draft =
        Diagnosis.draft(
                fatal ? Severity.ERROR : Severity.WARNING,
                message.formatted(place, like, addressOf(miss), effect))
            .at(place)
            .affecting(others)
            .about(addressOf(miss))
            .citing(miss.server().why())
            .assuming(miss.server().assumptions())
            .restingOn(miss.proof())
            .explaining(view.sightings().failures(failing(traces)));
    traces.forEach(draft::breaking);
    if (cluster.pod(place).filter(PodView::mayServeDns).isPresent()) {
      view.at(place).hasSocket(miss.server().endpoint()).need().ifPresent(draft::toBeConfirmedBy);
    }
    return draft;
  }

  private static Draft mend(Draft draft, View view, Place place, IpAddress address) {
    if (place.kind() == Place.Kind.CONTAINER) {
      return draft
          .fix(
              "name a server that the container can reach, with --dns or with \"dns\" in"
                  + " daemon.json")
          .fix(Fix.of("run it with --network host").costing("it loses its own network"));
    }
    ClusterView cluster = ClusterView.of(view);
    for (Word own : cluster.pod(place).map(PodView::ownNameservers).orElse(List.of())) {
      if (own.is(address.toString())) {
        return draft.fix(
            Fix.of("replace " + address + " in the pod's dnsConfig with a server that it can reach")
                .askingFor(Words.SERVER, other -> Words.replace(own, other)));
      }
    }
    if (address.equals(StubListener.STUB.address())) {
      draft.fix(
          Fix.of(
                  "set the kubelet's resolvConf to "
                      + ResolvConfMode.UPLINK_FILE
                      + ", and recreate the pod")
              .editing(
                  ManifestEdits.setResolvConf(
                      view.snapshot(), cluster.kubelet(place), ResolvConfMode.UPLINK_FILE)));
    } else {
      draft.fix(
          "point the kubelet's resolvConf at a file that lists the real upstream servers, and"
              + " recreate the pod");
    }
    return draft.fix(
        Fix.of("give the pod dnsPolicy ClusterFirst")
            .costing("its lookups then depend on the cluster's DNS")
            .editing(ManifestEdits.setDnsPolicy(place, "ClusterFirst")));
  }
}
