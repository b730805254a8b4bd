package dev.whydns.conformance.host;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.whydns.conformance.host.Scenario.Effect;
import dev.whydns.conformance.host.Scenario.Fault;
import dev.whydns.conformance.host.Scenario.Mode;
import dev.whydns.conformance.host.Scenario.Server;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Makes one scenario for a subject. It leaves out what the real program decides by a race. */
final class Generator {
  static final int LOOKUPS = 10;

  /** Each lookup may cost many timeouts, so a scenario that waits has fewer. */
  private static final int SLOW_LOOKUPS = 2;

  /** BIND's tools refuse the file for some of these. */
  private static final List<String> ODD_LINES =
      List.of(
          "search",
          "search # none",
          "domain",
          "domain a.test b.test",
          "options",
          "options bogus",
          "options ndots:x",
          "options ndots:300",
          "options timeout:1,attempts:1",
          "sortlist",
          "sortlist 10.0.0.0/8",
          "sortlist 10.0.0.0/255.0.0.0",
          "nameserver dns.test",
          "Search b.test");

  private final Subject subject;
  private final int id;
  private final Dice dice;
  private final Names names;
  private final Map<String, String> etc = new TreeMap<>();
  private final List<Server> servers = new ArrayList<>();
  private final boolean rotate;

  private Generator(Subject subject, Dice dice, int id) {
    this.subject = subject;
    this.id = id;
    this.dice = dice;
    names = new Names(dice);
    rotate = dice.percent(8);
  }

  /** Enough scenarios for this many lookups. */
  static List<Scenario> scenarios(Subject subject, long seed, int lookups) {
    List<Scenario> scenarios = new ArrayList<>();
    for (int left = lookups;
        left > 0;
        left -= scenarios.get(scenarios.size() - 1).questions().size()) {
      int id = scenarios.size();
      Dice dice = new Dice(Objects.hash(seed, subject.name()) * 100_000L + id);
      scenarios.add(
          subject.isResolved()
              ? new ResolvedGenerator(dice, id).scenario()
              : new Generator(subject, dice, id).scenario());
    }
    return scenarios;
  }

  private Scenario scenario() {
    String hostName = names.hostName();
    addServers();
    addResolvConf();
    addNsswitch();
    etc.putAll(names.hostsFiles());
    List<Question.Kind> kinds = new ArrayList<>(subject.kinds());
    if ((subject == Subject.NETTY || subject == Subject.C_ARES) && servers.size() > 1) {
      // The A and AAAA queries would race for the next server.
      kinds.removeIf(Question.Kind.BOTH::equals);
    }
    List<Question> questions =
        Stream.generate(() -> names.question(kinds, hostName))
            .limit(waits() ? SLOW_LOOKUPS : LOOKUPS)
            .toList();
    return new Scenario(id, hostName, etc, environment(), servers, Optional.empty(), questions);
  }

  private Map<String, String> environment() {
    if (!subject.usesNsswitch() || !dice.percent(8)) {
      return Map.of();
    }
    return dice.of(
        List.of(Map.of("LOCALDOMAIN", "b.test corp.example"), Map.of("RES_OPTIONS", "ndots:2")));
  }

  private void addServers() {
    // Where the first to reply wins, or chance picks the server, all must hold the same.
    boolean alike = rotate || subject == Subject.MUSL;
    String common = names.zone();
    List<Fault> commonFaults = faults();
    for (int count = dice.of(List.of(1, 1, 2, 2, 3, 4)); servers.size() < count; ) {
      String address = Scenario.serverAddress(id, servers.size());
      servers.add(
          new Server(
              address,
              mode(),
              alike || dice.percent(50) ? common : names.zone(),
              alike ? commonFaults : faults()));
    }
  }

  private Mode mode() {
    if (rotate || dice.percent(68)) {
      return Mode.ANSWERS;
    }
    // dnsjava waits five seconds, whatever resolv.conf says.
    boolean maySilence =
        subject != Subject.DNSJAVA
            || servers.stream()
                .noneMatch(server -> server.mode() == Mode.SILENT || server.mode() == Mode.CLOSED);
    return maySilence && dice.percent(12)
        ? Mode.SILENT
        : dice.of(List.of(Mode.NO_RECURSION, Mode.SERVFAIL, Mode.REFUSED, Mode.CLOSED));
  }

  private List<Fault> faults() {
    if (!dice.percent(35)) {
      return List.of();
    }
    List<Effect> effects =
        List.copyOf(
            subject.isLibc()
                ? EnumSet.allOf(Effect.class)
                : EnumSet.range(Effect.SERVFAIL, Effect.OTHER_OWNER));
    return List.of(new Fault(dice.of(Names.DOMAINS), dice.percent(40), dice.of(effects)));
  }

  private boolean waits() {
    Set<Mode> modes = servers.stream().limit(3).map(Server::mode).collect(toSet());
    return servers.stream().anyMatch(server -> server.mode() == Mode.SILENT)
        || (subject == Subject.NETTY && modes.contains(Mode.CLOSED))
        || (subject == Subject.MUSL
            && !modes.contains(Mode.ANSWERS)
            && !modes.contains(Mode.NO_RECURSION));
  }

  private void addResolvConf() {
    List<String> lines = new ArrayList<>();
    servers.forEach(server -> lines.add("nameserver" + dice.of(" ", " ", "\t") + server.address()));
    for (int count = dice.of(List.of(0, 1, 1, 1, 1, 2)); count > 0; count--) {
      List<String> domains = new ArrayList<>(dice.some(Names.DOMAINS, 1, 3));
      if (subject.isLibc() && dice.percent(12)) {
        domains.add(
            dice.between(0, domains.size()), dice.of(".", "b.test.", "y".repeat(64) + ".test"));
      }
      lines.add(
          dice.between(0, lines.size()),
          count == 1 && dice.percent(20)
              ? "domain " + domains.get(0)
              : "search " + String.join(" ", domains));
    }
    if (dice.percent(20)) {
      lines.add(
          dice.between(0, lines.size()),
          dice.of("# search b.test", "; comment", "", " search corp.example"));
    }
    lines.add("options " + options());
    if (subject.isLibc()) {
      addSlips(lines);
    } else if ((subject == Subject.DIG || subject == Subject.NSLOOKUP) && dice.percent(20)) {
      int at = dice.between(0, lines.size());
      // A bare keyword swallows the next line, which must not be the only server's.
      lines.add(servers.size() == 1 ? lines.size() : at, dice.of(ODD_LINES));
    }
    etc.put("resolv.conf", String.join("\n", lines) + dice.of("\n", "\n", ""));
    if (subject.isLibc() && dice.percent(6)) {
      loseServers();
    }
  }

  /** Adds what people write by mistake. */
  private void addSlips(List<String> lines) {
    if (dice.percent(20)) {
      lines.add(
          dice.between(0, lines.size()),
          dice.of(
              "nameserver dns.test",
              "nameserver 10.255.0.1:53",
              "options ndots:3",
              "options ndots:99 bogus",
              "search a.test # b.test",
              "sortlist 10.0.0.0",
              "Search b.test"));
    }
    if (servers.size() > 1 && dice.percent(15)) {
      String second = servers.get(1).address();
      lines.replaceAll(
          line -> line.endsWith(second) ? dice.of(" " + line, line + " # spare") : line);
    }
  }

  /** Leaves the client to its default server, or, with carriage returns, only glibc. */
  private void loseServers() {
    servers.add(new Server("127.0.0.1", Mode.ANSWERS, servers.get(0).zone(), List.of()));
    String text = etc.get("resolv.conf");
    switch (dice.between(0, 2)) {
      case 0 -> etc.remove("resolv.conf");
      case 1 -> etc.put("resolv.conf", text.replace("nameserver", "#nameserver"));
      default -> etc.put("resolv.conf", text.replace("\n", "\r\n"));
    }
  }

  private String options() {
    List<String> options = new ArrayList<>(List.of("timeout:1"));
    if (dice.percent(50)) {
      options.add("ndots:" + dice.of("0", "1", "2", "2", "3", "5"));
    }
    if (subject != Subject.NETTY && dice.percent(50)) {
      options.add("attempts:" + dice.between(1, 2));
    }
    if (rotate) {
      options.add("rotate");
    } else if (dice.percent(30)) {
      // Over TCP glibc waits for a silent server without limit.
      options.add(
          dice.of(
              "edns0",
              "no-tld-query",
              "no-aaaa",
              "trust-ad",
              "single-request",
              waits() ? "edns0" : "use-vc"));
    }
    return String.join(" ", options);
  }

  private void addNsswitch() {
    if (dice.percent(8)) {
      return;
    }
    // The add-on modules are built for the machine's own glibc.
    List<String> known =
        Subject.otherGlibc().isPresent()
            ? List.of("files", "dns")
            : List.of("files", "dns", "myhostname", "mdns4_minimal", "resolve");
    List<String> sources =
        dice.percent(45) ? List.of("files", "dns") : dice.some(known, 2, known.size());
    etc.put(
        "nsswitch.conf",
        "passwd: files\nhosts: "
            + sources.stream().map(this::withActions).collect(joining(" "))
            + (dice.percent(85)
                ? "\n"
                : dice.of("", " # dns\n", " systemd\n", "\r\n", "\nhosts: files\n")));
  }

  private String withActions(String source) {
    return dice.percent(80)
        ? source
        : source
            + " ["
            + dice.of(
                "NOTFOUND=return",
                "!UNAVAIL=return",
                "UNAVAIL=return",
                "SUCCESS=continue",
                "TRYAGAIN=return",
                "notfound=continue")
            + "]";
  }
}
