package dev.whydns.rules.resolved;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.machine.HostName;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.netconfig.NetworkManagerConf;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.rules.edits.Words;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Edit;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code resolv-will-be-overwritten}: a manager will rewrite resolv.conf with other values. */
public final class ResolvConfOverwritten extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "resolv-will-be-overwritten",
          context ->
              context
                  .places()
                  .filter(place -> place.kind() == Place.Kind.NODE)
                  .flatMap(place -> check(place).stream()));
  private static final int MOST_SERVERS = 3;

  private final String writer;
  private final List<IpAddress> lostServers;

  private ResolvConfOverwritten(Draft draft, String writer, List<IpAddress> lostServers) {
    super(draft);
    this.writer = writer;
    this.lostServers = lostServers;
  }

  /** Returns the name of the manager. */
  public String writer() {
    return writer;
  }

  /** Returns the nameservers that are known to go. */
  public List<IpAddress> lostServers() {
    return lostServers;
  }

  private static Optional<ResolvConfOverwritten> check(Place place) {
    return place
        .file(FilePath.RESOLV_CONF, ResolvConf.class)
        .value()
        .flatMap(
            conf ->
                conf.source()
                    .flatMap(text -> Rewrite.at(place, text))
                    .flatMap(
                        rewrite -> compare(place, ResolvReader.resolved().read(conf), rewrite)));
  }

  private static Optional<ResolvConfOverwritten> compare(
      Place place, ResolverSettings now, Rewrite next) {
    List<IpAddress> listed = Located.values(now.nameservers());
    // Routers announce IPv6 servers, which no profile shows.
    List<Located<IpAddress>> lost =
        now.nameservers().stream()
            .filter(
                server ->
                    next.possible().filter(all -> !all.contains(server.value())).isPresent()
                        && (!server.value().isV6()
                            || next.writer().equals(Program.RESOLVED.toString())))
            .toList();
    List<Located<IpAddress>> added =
        next.servers().stream()
            .limit(MOST_SERVERS)
            .filter(server -> !listed.contains(server.value()))
            .toList();
    List<Located<DomainName>> lostDomains = lostDomains(place, now, next);
    if (now.nameserversUnknown() || (lost.isEmpty() && added.isEmpty() && lostDomains.isEmpty())) {
      return Optional.empty();
    }
    List<String> changes = new ArrayList<>();
    if (!lost.isEmpty() || !lostDomains.isEmpty()) {
      changes.add(
          "drop " + Prose.list(Stream.concat(lost.stream(), lostDomains.stream()).toList()));
    }
    if (!added.isEmpty()) {
      changes.add("put in " + Prose.list(added));
    }
    Draft draft =
        Diagnosis.warning(
                next.writer()
                    + " will rewrite /etc/resolv.conf at the next restart or change of network, and"
                    + " "
                    + String.join(", and ", changes))
            .at(place)
            .about(next.writer());
    added.forEach(server -> draft.citing(server.span(), next.writer() + " writes this server"));
    draft.citing(next.evidence());
    Stream.concat(lost.stream(), lostDomains.stream())
        .forEach(value -> draft.citing(value.span(), "this will be lost"));
    now.nameservers().stream()
        .limit(1)
        .forEach(server -> draft.citing(server.span(), "the file lists this now"));
    if (added.isEmpty() && !next.servers().isEmpty()) {
      draft.assuming(Assumption.ALL_LINKS_SHOWN);
    }
    draft
        .restingOn(next.manages())
        .fix(
            Fix.of("to keep the present values, " + next.remedy())
                .editing(lostDomains.isEmpty() ? keeping(place, listed, next) : List.of()))
        .fix(
            Fix.of(
                    next.writer().equals("NetworkManager")
                        ? "set dns=none under [main] in NetworkManager.conf"
                        : "keep " + next.writer() + " away from the file, and maintain it yourself")
                .costing("the file does not follow changes of network")
                .editing(next.writer().equals("NetworkManager") ? handsOff(place) : List.of()));
    return Optional.of(new ResolvConfOverwritten(draft, next.writer(), Located.values(lost)));
  }

  /** NetworkManager adds the domain of the host name, so one domain may be that. */
  private static List<Located<DomainName>> lostDomains(
      Place place, ResolverSettings now, Rewrite next) {
    Optional<DomainName> own =
        place.latest(HostName.class).map(name -> DomainName.of(name.name().text()).parent());
    List<Located<DomainName>> lost =
        now.search().stream()
            .filter(
                domain ->
                    next.domains().filter(all -> !all.contains(domain.value())).isPresent()
                        && !own.equals(Optional.of(domain.value())))
            .toList();
    return own.isEmpty() && lost.size() == 1 ? List.of() : lost;
  }

  /** Puts the present servers in the place of those that the manager is configured with. */
  private static List<Edit> keeping(Place place, List<IpAddress> present, Rewrite next) {
    List<Located<IpAddress>> configured = next.servers();
    if (configured.size() != present.size()
        || !configured.stream().allMatch(server -> Words.isInFile(server.span(), place))) {
      return List.of();
    }
    return IntStream.range(0, present.size())
        .filter(at -> !configured.get(at).value().equals(present.get(at)))
        .mapToObj(at -> Edit.replace(configured.get(at).span(), present.get(at).toString()))
        .toList();
  }

  private static List<Edit> handsOff(Place place) {
    return NetworkManagerConf.setting(place, "main", "dns")
        .map(line -> Words.replace(line.value(), "none"))
        .orElseGet(
            () ->
                place.file(NetworkManagerConf.MAIN).value().stream()
                    .map(
                        file ->
                            file.lines().stream()
                                .filter(line -> line.trim().text().equals("[main]"))
                                .findFirst()
                                .map(header -> Edit.addLinesAfter(header, "dns=none"))
                                .orElseGet(() -> Edit.append(file, "[main]\ndns=none")))
                    .toList());
  }
}
