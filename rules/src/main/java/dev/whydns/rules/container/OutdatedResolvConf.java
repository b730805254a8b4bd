package dev.whydns.rules.container;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.resolved.StubListener;
import dev.whydns.rules.topic.ContainerTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Prose;
import dev.whydns.view.PlaceView;
import dev.whydns.view.container.ContainerView;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A container keeps the nameservers that its host had when it started. */
public final class OutdatedResolvConf extends Diagnosis {
  static final Rule RULE =
      ContainerTopics.FAILURE_AND_CONTAINERS.ruleAtEachPlace(
          "container-resolv-conf-outdated", OutdatedResolvConf::find);

  /** Docker's comments tell where the servers came from. */
  private static final Pattern FORWARDED = Pattern.compile("(?m)^# ExtServers: \\[([^\\]]*+)\\]");

  private static final Pattern OVERRIDES = Pattern.compile("(?m)^# Overrides: \\[([^\\]]*+)\\]");

  /** The engines' own servers, Docker Desktop's, and Docker's fallback. */
  private static final List<Cidr> NEVER_THE_HOSTS =
      Stream.of(
              "127.0.0.0/8",
              "169.254.0.0/16",
              "10.0.2.3/32",
              "10.88.0.0/15",
              "192.168.65.0/24",
              "8.8.0.0/16",
              "2001:4860::/32")
          .map(range -> Cidr.parse(range).orElseThrow())
          .toList();

  private OutdatedResolvConf(Draft draft) {
    super(draft);
  }

  private static Optional<OutdatedResolvConf> find(PlaceView here) {
    Place place = here.place();
    Optional<Source> file = place.file(FilePath.RESOLV_CONF).value();
    if (place.kind() != Place.Kind.CONTAINER || file.isEmpty() || place.node().isEmpty()) {
      return Optional.empty();
    }
    PlaceView host = here.view().at(place.node().get());
    List<Located<IpAddress>> copied = copiedServers(here, file.get());
    List<Located<IpAddress>> current = serversHandedOn(host);
    List<Evidence> failures = here.failures(SeenLookup::mayHaveGotNoReply);
    Optional<MatchResult> overrides = OVERRIDES.matcher(file.get().text()).results().findFirst();
    boolean chosen =
        overrides.filter(found -> found.group(1).contains("nameservers")).isPresent()
            || ContainerView.givesNameservers(place);
    if (failures.isEmpty()
        || copied.isEmpty()
        || current.isEmpty()
        || chosen
        || copied.stream().anyMatch(server -> isAccountedFor(server.value(), current, here))) {
      return Optional.empty();
    }
    Draft draft =
        Diagnosis.error(
                "%s still asks %s, but its host now uses %s"
                    .formatted(
                        place,
                        Prose.list(Located.values(copied)),
                        Prose.list(Located.values(current))))
            .at(place)
            .citing(copied.get(0).span(), "copied when the container started")
            .citing(current.get(0).span(), "the host's nameserver")
            .explaining(failures)
            .fix("have its resolv.conf written again: " + ContainerView.command(place, "restart"));
    if (overrides.isEmpty()) {
      draft.toBeConfirmedBy(new Need(ContainerView.command(place, "inspect")));
    }
    return Optional.of(new OutdatedResolvConf(draft));
  }

  private static boolean isAccountedFor(
      IpAddress server, List<Located<IpAddress>> current, PlaceView here) {
    return Located.values(current).contains(server)
        || here.hostOf(server).isPresent()
        || NEVER_THE_HOSTS.stream().anyMatch(range -> range.contains(server));
  }

  private static List<Located<IpAddress>> copiedServers(PlaceView here, Source file) {
    Matcher forwarded = FORWARDED.matcher(file.text());
    if (!forwarded.find()) {
      return here.nameservers();
    }
    return file.span(forwarded.start(1), forwarded.end(1)).split(" ()").stream()
        .flatMap(word -> IpAddress.parse(word.text()).map(word::holding).stream())
        .toList();
  }

  /** Behind systemd-resolved's stub, the engines take the servers of its other file. */
  private static List<Located<IpAddress>> serversHandedOn(PlaceView host) {
    if (!Located.values(host.nameservers()).equals(List.of(StubListener.STUB.address()))) {
      return host.nameservers();
    }
    return host.resolvConf(ResolvConfMode.UPLINK_FILE)
        .value()
        .map(file -> ResolvReader.go().read(file).nameservers())
        .orElse(List.of());
  }
}
