package dev.whydns.parsers.docker;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.whydns.docker.DockerContainer;
import dev.whydns.docker.DockerContainer.Attachment;
import dev.whydns.docker.DockerDns;
import dev.whydns.hosts.HostsLine;
import dev.whydns.machine.NetworkMode;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads how a container was started, from {@code docker run} or {@code docker inspect}. */
final class ContainerReader {
  private static final Pattern SWITCH =
      Pattern.compile(
          "-[ditPq]{1,4}|--(?:rm|detach|interactive|tty|privileged|init|read-only|publish-all"
              + "|no-healthcheck|quiet|replace|sig-proxy|oom-kill-disable|no-hosts)");

  /** What can stand where a network's name does. Podman's default network has no DNS either. */
  private static final Pattern MODE =
      Pattern.compile(
          "(?:host|none|bridge|default|podman|private|pasta|slirp4netns|container|service|ns)(?::.*)?");

  private static final int SHORT_ID = 12;

  private ContainerReader() {}

  static boolean isMode(Word network) {
    return MODE.matcher(network.text()).matches();
  }

  /** The shell's reader has turned the program's name into docker. */
  static boolean isByPodman(Invocation invocation) {
    return invocation.command().words().stream()
        .anyMatch(word -> word.text().matches("(?:.*/)?podman"));
  }

  static DockerContainer started(Invocation run) {
    ListMultimap<String, Word> flags = flagsOf(run);
    List<Word> networks = values(flags, "--network", "--net");
    List<Word> hostName = values(flags, "--hostname", "-h");
    List<String> names =
        values(flags, "--name", "--network-alias", "--net-alias", "--hostname", "-h").stream()
            .map(Word::text)
            .toList();
    List<Located<IpAddress>> addresses = addresses(values(flags, "--ip", "--ip6"));
    return new DockerContainer(
        isByPodman(run),
        networks.stream().filter(ContainerReader::isMode).findFirst(),
        networks.stream()
            .filter(network -> !isMode(network))
            .map(network -> new Attachment(network, names, addresses))
            .toList(),
        addresses,
        new DockerDns(
            values(flags, "--dns"),
            values(flags, "--dns-search"),
            values(flags, "--dns-option", "--dns-opt")),
        hostsLines(values(flags, "--add-host"), values(flags, "--link"), hostName, addresses),
        false,
        run.command());
  }

  /** Flags end at the image's name. */
  private static ListMultimap<String, Word> flagsOf(Invocation run) {
    ListMultimap<String, Word> flags = ArrayListMultimap.create();
    Iterator<Word> words =
        located(run.args(), run.command()).stream()
            .dropWhile(word -> !word.is("run") && !word.is("create"))
            .skip(1)
            .iterator();
    while (words.hasNext()) {
      Word word = words.next();
      String text = word.text();
      int equals = text.indexOf('=');
      if (!text.startsWith("-")) {
        break;
      } else if (text.startsWith("--") && equals > 0) {
        flags.put(text.substring(0, equals), word.part(equals + 1, text.length()));
      } else if (!SWITCH.matcher(text).matches()
          && text.matches("--.*|-[ditP]*+.")
          && words.hasNext()) {
        flags.put(text, words.next());
      }
    }
    return flags;
  }

  /** Finds each unquoted word where it was typed. One with quotes inside gets the whole line. */
  private static List<Word> located(List<String> words, Span line) {
    List<Word> located = new ArrayList<>();
    String typed = line.text();
    int from = 0;
    for (String word : words) {
      int at = typed.indexOf(word, from);
      located.add(new Word(word, at < 0 ? line : line.part(at, at + word.length())));
      from = at < 0 ? from : at + word.length();
    }
    return located;
  }

  static void inspected(YamlNode item, Invocation inspect, SnapshotDraft snapshot) {
    YamlNode host = item.get("HostConfig");
    String name = item.get("Name").text().replaceFirst("^/", "");
    if (!host.isMapping() || name.isEmpty()) {
      return;
    }
    Optional<Word> asked = host.get("NetworkMode").word();
    List<Attachment> attachments = new ArrayList<>();
    List<Located<IpAddress>> addresses = new ArrayList<>();
    for (YamlNode.Entry joined : item.get("NetworkSettings", "Networks").entries()) {
      YamlNode on = joined.value();
      List<Located<IpAddress>> own =
          addresses(
              Stream.of("IPAddress", "GlobalIPv6Address")
                  .flatMap(key -> on.get(key).word().stream())
                  .toList());
      addresses.addAll(own);
      List<String> names = new ArrayList<>(List.of(name));
      Stream.of("Aliases", "DNSNames")
          .flatMap(key -> on.get(key).words().stream())
          .forEach(alias -> names.add(alias.text()));
      if (!isMode(joined.key())) {
        attachments.add(new Attachment(joined.key(), names, own));
      }
    }
    if (attachments.isEmpty() && asked.filter(network -> !isMode(network)).isPresent()) {
      attachments.add(new Attachment(asked.get(), List.of(name), List.of()));
    }
    PlaceDraft place = placeOf(item.get("Id").text(), name, inspect, snapshot);
    record(
        new DockerContainer(
            isByPodman(inspect) || item.get("OCIRuntime").isPresent(),
            asked.filter(ContainerReader::isMode),
            attachments,
            addresses,
            new DockerDns(
                host.get("Dns").words(),
                host.get("DnsSearch").words(),
                host.get("DnsOptions").words()),
            hostsLines(
                host.get("ExtraHosts").words(),
                host.get("Links").words(),
                item.get("Config", "Hostname").word().stream().toList(),
                addresses),
            false,
            item.get("Name").span()),
        place);
  }

  /** Reads {@code docker network inspect}, if it shows every network, as the stock ones tell. */
  static boolean networks(List<YamlNode> networks, Invocation inspect, SnapshotDraft snapshot) {
    if (networks.stream().noneMatch(network -> network.get("Name").text().equals("none"))) {
      return false;
    }
    ListMultimap<String, Attachment> joined = LinkedListMultimap.create();
    for (YamlNode network : networks) {
      for (YamlNode.Entry member : network.get("Containers").entries()) {
        YamlNode name = member.value().get("Name");
        Word joins = new Word(network.get("Name").text(), name.span());
        List<Located<IpAddress>> own =
            member
                .value()
                .get("IPv4Address")
                .as(text -> IpAddress.parse(text.replaceFirst("/.*", "")))
                .stream()
                .toList();
        joined.put(member.key().text(), new Attachment(joins, List.of(name.text()), own));
      }
    }
    for (String id : joined.keySet()) {
      List<Attachment> all = joined.get(id);
      PlaceDraft place = placeOf(id, all.get(0).names().get(0), inspect, snapshot);
      if (place.latest(DockerContainer.class).map(DockerContainer::networksOnly).orElse(true)) {
        record(
            new DockerContainer(
                false,
                all.stream().map(Attachment::network).filter(ContainerReader::isMode).findFirst(),
                all.stream().filter(on -> !isMode(on.network())).toList(),
                all.stream().flatMap(on -> on.addresses().stream()).toList(),
                DockerDns.NONE,
                List.of(),
                true,
                all.get(0).network().span()),
            place);
      }
    }
    return true;
  }

  /** A container's prompt shows the start of its id, by which it may be known already. */
  private static PlaceDraft placeOf(
      String id, String name, Invocation inspect, SnapshotDraft snapshot) {
    boolean named = snapshot.find(name).filter(it -> it.kind() == Place.Kind.CONTAINER).isPresent();
    PlaceDraft place =
        snapshot.places().stream()
            .filter(
                known -> known.kind() == Place.Kind.CONTAINER || known.name().length() == SHORT_ID)
            .filter(
                known -> !named && id.startsWith(known.name()) && !known.equals(inspect.place()))
            .findFirst()
            .orElseGet(() -> snapshot.container(name));
    place.becomeGuestOf(inspect.place());
    return place;
  }

  static void record(DockerContainer container, PlaceDraft place) {
    place.observe(container);
    if (!container.joinsAnother()) {
      place.observe(
          new NetworkMode(
              container.isOnHostNetwork(),
              container.mode().map(Word::span).orElse(container.span())));
    }
  }

  /**
   * Returns the entries that the engine writes, with a placeholder where it picks the address.
   *
   * @param extraHosts each {@code name:address} or {@code name=address}
   * @param links each {@code container} or {@code container:alias}
   */
  static List<HostsLine> hostsLines(
      List<Word> extraHosts, List<Word> links, List<Word> hostName, List<Located<IpAddress>> own) {
    List<HostsLine> lines = new ArrayList<>();
    for (Word entry : extraHosts) {
      int cut = entry.text().indexOf(entry.text().contains("=") ? '=' : ':');
      if (cut > 0) {
        Word address = entry.part(cut + 1, entry.text().length());
        lines.add(
            new HostsLine(
                address.is("host-gateway") ? new Word("<host-gateway>", address.span()) : address,
                List.of(entry.part(0, cut))));
      }
    }
    for (Word link : links) {
      int cut = Math.max(link.text().lastIndexOf(':'), link.text().lastIndexOf('/'));
      Word alias = link.part(cut + 1, link.text().length());
      lines.add(new HostsLine(new Word("<linked>", link.span()), List.of(alias)));
    }
    for (Word name : hostName) {
      String address = own.isEmpty() ? "<own-address>" : own.get(0).value().toString();
      lines.add(new HostsLine(new Word(address, name.span()), List.of(name)));
    }
    return lines;
  }

  static List<Located<IpAddress>> addresses(List<Word> words) {
    return words.stream()
        .flatMap(word -> IpAddress.parse(word.text()).map(word::holding).stream())
        .toList();
  }

  private static List<Word> values(ListMultimap<String, Word> flags, String... names) {
    return Stream.of(names).flatMap(name -> flags.get(name).stream()).toList();
  }
}
