package dev.whydns.parsers.netconfig;

import dev.whydns.machine.Activity;
import dev.whydns.netconfig.IgnoredLease;
import dev.whydns.netconfig.LinkProfile;
import dev.whydns.netconfig.LinkProfiles;
import dev.whydns.netconfig.NetworkFile;
import dev.whydns.netconfig.NetworkManagerConf;
import dev.whydns.netconfig.ProfileBuilder;
import dev.whydns.netconfig.ResolvConfLock;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.InputFamily;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.systemd.UnitSyntax;
import dev.whydns.resolved.Assignment;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.snapshot.Program;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files from which network managers take the DNS servers of an interface. */
public final class NetConfigInputs implements InputFamily {
  private static final Pattern NETWORK = line("\\[Network\\]");
  private static final Pattern MANAGER =
      line("\\[main\\]\\s++(?:#.*+\\s++){0,40}(?:dns|plugins|rc-manager) ?=");
  private static final Pattern DELEGATE = line("\\[Delegate\\]");
  private static final Pattern CONNECTION = line("\\[ipv4\\]");
  private static final Pattern IFCFG = line("(?:BOOTPROTO|ONBOOT|DNS1|PEERDNS)=");
  private static final Pattern NETPLAN =
      line("network:\\s*+(?:#.*+\\s*+){0,40}(?:version: 2|renderer:|ethernets:|wifis:)");

  private static final List<String> DNS_MODES =
      List.of("default", "dnsconfd", "dnsmasq", "none", "systemd-resolved", "unbound");

  public NetConfigInputs() {}

  @Override
  public List<FileFormat> formats() {
    return List.of(
        new FileFormat(
            "network",
            path ->
                path.fileName().endsWith(".network")
                    || path.folder().fileName().endsWith(".network.d"),
            finds(NETWORK),
            in("/etc/systemd/network"),
            (text, path, place, snapshot) -> network(text, path)),
        new FileFormat(
            "NetworkManager.conf",
            path ->
                path.fileName().equals("NetworkManager.conf")
                    || (path.folder().toString().endsWith("/NetworkManager/conf.d")
                        && path.fileName().endsWith(".conf")),
            finds(MANAGER),
            name ->
                name.endsWith("NetworkManager.conf")
                    ? Optional.of(NetworkManagerConf.MAIN)
                    : in("/etc/NetworkManager/conf.d").apply(name),
            (text, path, place, snapshot) -> manager(text, path)),
        new FileFormat(
            "nmconnection",
            path ->
                path.fileName().endsWith(".nmconnection")
                    || path.folder().fileName().equals("system-connections"),
            finds(CONNECTION),
            in("/etc/NetworkManager/system-connections"),
            (text, path, place, snapshot) -> clean(Connections.parse(text))),
        new FileFormat(
            "ifcfg",
            path -> path.fileName().startsWith("ifcfg-"),
            finds(IFCFG),
            in("/etc/sysconfig/network-scripts"),
            (text, path, place, snapshot) -> clean(Ifcfg.parse(text, path))),
        new FileFormat(
            "netplan",
            path -> path.folder().fileName().equals("netplan") && path.fileName().endsWith(".yaml"),
            finds(NETPLAN),
            in("/etc/netplan"),
            (text, path, place, snapshot) -> Netplan.parse(text, snapshot.limits())),
        new FileFormat(
            "dhclient",
            path ->
                path.fileName().startsWith("dhclient")
                    && (path.fileName().endsWith(".conf") || path.fileName().endsWith(".leases")),
            text -> false,
            in("/etc/dhcp"),
            (text, path, place, snapshot) -> clean(Dhclient.parse(text, path))),
        new FileFormat(
            "dns-delegate",
            path -> path.fileName().endsWith(".dns-delegate"),
            finds(DELEGATE),
            in("/etc/systemd/dns-delegate.d"),
            (text, path, place, snapshot) -> clean(delegate(text, path))));
  }

  @Override
  public boolean readCommand(Invocation run, SnapshotDraft snapshot) {
    PlaceDraft place = run.place();
    boolean onResolvConf = run.args().contains(FilePath.RESOLV_CONF.toString());
    if (run.runs("lsattr") && onResolvConf) {
      place.observe(
          new ResolvConfLock(
              run.output().whole().words().stream()
                  .limit(1)
                  .anyMatch(flags -> flags.text().startsWith("-") && flags.text().contains("i"))));
      return true;
    }
    if (run.runs("chattr") && onResolvConf && run.output().text().isBlank()) {
      place.observe(new ResolvConfLock(run.args().contains("+i")));
      return true;
    }
    boolean modifies = run.args().contains("mod") || run.args().contains("modify");
    if (run.runs("nmcli")
        && (modifies || run.args().contains("up") || run.args().contains("reapply"))) {
      place.forget(LinkProfiles.class);
      place.forget(IgnoredLease.class);
      place.files().stream()
          .filter(
              file -> modifies && file.parsed().filter(LinkProfiles.class::isInstance).isPresent())
          .forEach(file -> snapshot.forgetFile(file.path(), place));
      return true;
    }
    return run.runs("nmcli") && readNmcli(run);
  }

  private static boolean readNmcli(Invocation run) {
    PlaceDraft place = run.place();
    Map<String, Word> settings = Connections.settings(run.output());
    Connections.ignoredLease(settings, run.argv().get(run.argv().size() - 1))
        .ifPresent(place::observe);
    Optional<LinkProfiles> shown = Connections.shown(run.output());
    shown.ifPresent(
        profiles -> {
          place.observe(profiles);
          place.observe(new Activity(Program.NETWORK_MANAGER, true, run.command()));
        });
    return shown.isPresent() || !settings.isEmpty();
  }

  private static Parsed<NetworkManagerConf> manager(Source text, FilePath path) {
    List<Assignment> settings = UnitSyntax.read(text).assignments();
    List<Problem> problems = new ArrayList<>();
    for (Assignment setting : settings) {
      String mode = setting.value().text();
      if (setting.isIn("main")
          && setting.key().is("dns")
          && !mode.isEmpty()
          && !DNS_MODES.contains(mode)
          && !Placeholders.isIn(mode)) {
        problems.add(
            Problem.warning(
                setting.value().span(),
                "NetworkManager has no DNS mode "
                    + Prose.quote(mode)
                    + Prose.suggestion(mode, DNS_MODES)
                    + ", and uses its default"));
      }
    }
    return new Parsed<>(new NetworkManagerConf(path, settings), problems);
  }

  private static Parsed<NetworkFile> network(Source text, FilePath path) {
    UnitSyntax syntax = UnitSyntax.read(text);
    List<Problem> problems = new ArrayList<>();
    syntax
        .brokenHeader()
        .ifPresent(
            header ->
                problems.add(
                    Problem.warning(
                        header,
                        "systemd-networkd skips this whole file, because this is not a valid"
                            + " section header")));
    for (Assignment line : syntax.assignments()) {
      if (line.key().is("DNS") && line.isIn("Network")) {
        line.words().stream()
            .filter(word -> ServerAddress.parse(word).isEmpty() && !Placeholders.isIn(word.text()))
            .limit(1)
            .forEach(
                word ->
                    problems.add(
                        Problem.warning(
                            word.span(),
                            "systemd-networkd ignores "
                                + Prose.quote(word)
                                + ": DNS= takes IP addresses, separated by plain spaces")));
      } else if (line.key().is("DNS")
          && Stream.of("Match", "Link", "Address", "Route", "DHCP", "DHCPv4", "Resolve")
              .anyMatch(line::isIn)) {
        problems.add(
            Problem.warning(
                line.span(), "systemd-networkd ignores DNS= here: it belongs in [Network]"));
      }
    }
    boolean incomplete =
        syntax.template() || !text.wouldShow("DNS=192.0.2.1") || !text.wouldShow("DHCP=yes");
    return new Parsed<>(
        new NetworkFile(
            path, syntax.brokenHeader().isPresent() ? List.of() : syntax.assignments(), incomplete),
        problems);
  }

  private static LinkProfiles delegate(Source text, FilePath path) {
    List<Assignment> lines = UnitSyntax.read(text).assignments();
    Span opening = lines.isEmpty() ? text.span(0, 0) : lines.get(0).span();
    ProfileBuilder profile = new ProfileBuilder(LinkProfile.Format.DELEGATE);
    profile.defaultRoute(new Located<>(false, opening));
    profile.addUnit(lines, "Delegate", "DefaultRoute");
    String name = LinkProfile.delegate(path.fileName().replace(".dns-delegate", ""));
    return new LinkProfiles(List.of(profile.build(new Word(name, opening))));
  }

  private static Pattern line(String start) {
    return Pattern.compile("^\uFEFF?" + start, Pattern.MULTILINE);
  }

  private static Predicate<Source> finds(Pattern pattern) {
    return text -> pattern.matcher(text.text()).find();
  }

  private static Function<String, Optional<FilePath>> in(String folder) {
    return name -> Optional.of(FilePath.of(folder).resolve(FilePath.of(name).fileName()));
  }

  private static <T> Parsed<T> clean(T value) {
    return new Parsed<>(value, List.of());
  }
}
