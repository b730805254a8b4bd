package dev.whydns.parsers.host;

import dev.whydns.machine.SocketTable;
import dev.whydns.machine.SocketTable.Coverage;
import dev.whydns.machine.SocketTable.Listener;
import dev.whydns.machine.SocketTable.Protocol;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.draft.Arguments;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Numbers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads {@code ss}, {@code netstat} and {@code lsof}, and works out what their silence proves. */
final class Sockets {
  private static final String RESOLVED = "systemd-resolve";
  private static final Pattern OWNER = Pattern.compile("\\(\\(\"([^\"]++)\"|\\s\\d++/([\\w.-]++)");
  private static final Pattern PORT_FILTER =
      Pattern.compile("\\(? ?(?:sport (?:= |== |eq )?|src ):?(?:53|domain) ?\\)?");
  private static final Map<String, Protocol> PROTOCOLS =
      Map.of(
          "udp",
          Protocol.UDP,
          "udp6",
          Protocol.UDP,
          "UNCONN",
          Protocol.UDP,
          "tcp",
          Protocol.TCP,
          "tcp6",
          Protocol.TCP,
          "LISTEN",
          Protocol.TCP);

  private static final Pattern LSOF_ROW =
      Pattern.compile(
          "(\\S++) ++\\d++ .{1,120}? (IPv[46]) .{1,60}? (UDP|TCP) ([^\\s>]+):(\\w++)(?:"
              + " \\(LISTEN\\))? *+");
  private static final Pattern LSOF_ALL_OF_PORT =
      Pattern.compile("-[nP]*+i[nP]*+(?::(?:53|domain))?");
  private static final Map<String, String> STUB_NAMES =
      Map.of("_localdnsstub", "127.0.0.53", "_localdnsproxy", "127.0.0.54");

  private final List<Listener> listeners = new ArrayList<>();
  private boolean unreadRow;

  private Sockets(Source output) {
    for (Span line : output.lines()) {
      Matcher lsof = LSOF_ROW.matcher(line.text());
      if (lsof.matches()) {
        readLsofRow(lsof, line);
      } else {
        readRow(line);
      }
    }
  }

  static boolean read(Invocation invocation) {
    Sockets shown = new Sockets(invocation.output());
    String text = invocation.output().text();
    boolean ran = !invocation.isWhole() || !shown.listeners.isEmpty() || text.contains("Recv-Q");
    shown.record(
        ran && !shown.unreadRow ? coverage(invocation) : Set.of(),
        invocation.command(),
        invocation.place());
    return true;
  }

  /** lsof shows the sockets of other users only to root. */
  static boolean readLsof(Invocation lsof) {
    Sockets shown = new Sockets(lsof.output());
    String selection =
        lsof.args().stream().filter(word -> !word.matches("-[nP]++")).collect(Collectors.joining());
    boolean complete =
        lsof.root()
            && lsof.isWhole()
            && !shown.unreadRow
            && LSOF_ALL_OF_PORT.matcher(selection).matches();
    Set<Coverage> covered =
        Stream.of(Protocol.values())
            .filter(protocol -> complete)
            .flatMap(
                protocol -> Stream.of(new Coverage(protocol, false), new Coverage(protocol, true)))
            .collect(Collectors.toSet());
    shown.record(covered, lsof.command(), lsof.place());
    return true;
  }

  /** Reads rows whose command is not shown; they prove no absence. */
  static boolean readBare(Source text, PlaceDraft place) {
    if (!text.text().contains(":*") && !text.text().contains(" IPv")) {
      return false;
    }
    Sockets shown = new Sockets(text);
    shown.listeners.stream()
        .findFirst()
        .ifPresent(first -> shown.record(Set.of(), first.span(), place));
    return !shown.listeners.isEmpty();
  }

  /** Adds to an earlier table what this one does not speak of. */
  private void record(Set<Coverage> covered, Span span, PlaceDraft place) {
    Set<Coverage> allCovered = new HashSet<>(covered);
    List<Listener> all = new ArrayList<>(listeners);
    place
        .latest(SocketTable.class)
        .ifPresent(
            earlier -> {
              allCovered.addAll(earlier.covered());
              earlier.listeners().stream()
                  .filter(
                      socket ->
                          !covered.contains(
                              new Coverage(socket.protocol(), socket.local().address().isV6())))
                  .forEach(all::add);
            });
    place.observe(new SocketTable(all, allCovered, span));
  }

  private void readRow(Span line) {
    List<Word> words = line.words();
    Protocol protocol = words.isEmpty() ? null : PROTOCOLS.get(words.get(0).text());
    if (protocol != null && words.size() > 1 && words.get(1).is("UNCONN")) {
      protocol = Protocol.UDP; // An old ss labels these sockets tcp.
    }
    List<Word> ends = words.stream().filter(word -> word.text().contains(":")).limit(2).toList();
    if (protocol == null
        || ends.isEmpty()
        || (ends.size() == 2 && !ends.get(1).text().endsWith(":*"))) {
      return;
    }
    String local = ends.get(0).text();
    int colon = local.lastIndexOf(':');
    Matcher owner = OWNER.matcher(line.text());
    Optional<String> process =
        owner.find() ? Optional.of(owner.group(owner.group(1) == null ? 2 : 1)) : Optional.empty();
    add(protocol, local.substring(0, colon), local.substring(colon + 1), process, line);
  }

  private void readLsofRow(Matcher row, Span line) {
    String host =
        row.group(4).equals("*") && row.group(2).equals("IPv4") ? "0.0.0.0" : row.group(4);
    add(Protocol.valueOf(row.group(3)), host, row.group(5), Optional.of(row.group(1)), line);
  }

  private void add(
      Protocol protocol, String host, String service, Optional<String> owner, Span line) {
    String port = service.replace("domain", "53");
    Optional<String> process = owner.map(Sockets::uncut);
    boolean stub =
        host.equals("localhost") && port.equals("53") && process.equals(Optional.of(RESOLVED));
    Optional<IpAddress> address =
        addressOf(stub ? "127.0.0.53" : STUB_NAMES.getOrDefault(host, host));
    unreadRow |= address.isEmpty() && port.equals("53");
    address
        .flatMap(
            ip -> Numbers.decimal(port, Endpoint.MAX_PORT).map(number -> new Endpoint(ip, number)))
        .ifPresent(
            endpoint -> listeners.add(new Listener(protocol, endpoint, process, line.trim())));
  }

  /** netstat and lsof cut names shorter still than the kernel does. */
  private static String uncut(String process) {
    return process.startsWith("systemd-r") ? RESOLVED : process;
  }

  /** "localhost" is what any loopback address is called, so it stays unread. */
  private static Optional<IpAddress> addressOf(String text) {
    String bare = text.split("%", 2)[0].replace("[", "").replace("]", "");
    return bare.equals("*")
        ? Optional.of(IpAddress.ANY_V6)
        : IpAddress.parse(bare).map(IpAddress::unmapped);
  }

  private static Set<Coverage> coverage(Invocation invocation) {
    Arguments arguments = invocation.arguments("-f", "-A");
    String expression = String.join(" ", arguments.operands());
    boolean udp = arguments.has("-u", "--udp");
    boolean tcp = arguments.has("-t", "--tcp");
    if (!arguments.has("-l", "-a", "--listening", "--all")
        || arguments.has("-f", "-A")
        || (!udp && !tcp && arguments.has("-x", "-w", "--unix"))
        || !(expression.isEmpty() || PORT_FILTER.matcher(expression).matches())) {
      return Set.of();
    }
    String port = arguments.has("-n", "--numeric") ? "53" : "domain";
    Set<Coverage> covered = new HashSet<>();
    for (Protocol protocol : Protocol.values()) {
      boolean asked = udp == tcp || udp == (protocol == Protocol.UDP);
      String start =
          protocol == Protocol.TCP ? "tcp LISTEN" : invocation.runs("ss") ? "udp UNCONN" : "udp";
      if (asked && invocation.filter().wouldShow(start + " 0 0 *:" + port + " *:*")) {
        if (!arguments.has("-6")) {
          covered.add(new Coverage(protocol, false));
        }
        if (!arguments.has("-4")) {
          covered.add(new Coverage(protocol, true));
        }
      }
    }
    return covered;
  }
}
