package dev.whydns.parsers.symptom;

import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.draft.Arguments;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.symptom.SeenLookup.Result;
import dev.whydns.text.Numbers;
import dev.whydns.trace.Client;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads BIND's {@code host}. */
final class HostOutput {
  private static final Pattern ANSWER =
      Pattern.compile(
          "(\\S++) (?:has (?:IPv6 )?address|domain name pointer|has SRV record|descriptive"
              + " text|name server) (\\S++)");
  private static final Pattern DENIED =
      Pattern.compile("Host (\\S++) (?:not found: \\d++\\(|type A error: )(\\w++)\\)?");
  private static final Pattern EMPTY = Pattern.compile("\\S++ has no \\w++ record");

  private HostOutput() {}

  static void read(Invocation host) {
    Arguments arguments = host.arguments("-t", "-W", "-R", "-N", "-c", "-p");
    LookupDraft lookup = started(host.root());
    lookup.name(arguments.operand(0));
    IpAddress.parse(arguments.operand(0)).ifPresent(address -> lookup.type("PTR"));
    arguments.value("-t").filter(type -> type.matches("\\w{1,10}")).ifPresent(lookup::type);
    if (arguments.has("-T")) {
      lookup.overTcp();
    }
    if (!arguments.operand(1).isEmpty()) {
      lookup.choose(
          arguments.operand(1),
          arguments
              .value("-p")
              .flatMap(port -> Numbers.decimal(port, Endpoint.MAX_PORT))
              .orElse(Endpoint.DNS_PORT));
    }
    int denials = 0;
    for (Span line : host.output().lines()) {
      Matcher denied = DENIED.matcher(line.text());
      // It asks for A, AAAA and MX, so after an address only two denials prove one for AAAA.
      if (lookup.isAnswered() && denied.lookingAt() && ++denials == 2) {
        lookup.recordFailedAaaa(host.place(), LookupDraft.resultOf(denied.group(2)), line);
      }
      readLine(line, lookup);
    }
    lookup.recordAt(host.place());
  }

  /** Reads lines whose command is not shown. */
  static boolean readBare(Source text, PlaceDraft place) {
    Map<String, LookupDraft> lookups = new LinkedHashMap<>();
    if (text.text().contains(" address ") || text.text().contains(" not found: ")) {
      for (Span line : text.lines()) {
        Stream.of(ANSWER, DENIED)
            .map(pattern -> pattern.matcher(line.text()))
            .filter(match -> match.matches() && match.group(1).contains("."))
            .forEach(
                match ->
                    readLine(
                        line, lookups.computeIfAbsent(match.group(1), name -> started(false))));
      }
    }
    lookups.values().forEach(lookup -> lookup.recordAt(place));
    return !lookups.isEmpty();
  }

  private static LookupDraft started(boolean root) {
    LookupDraft lookup = new LookupDraft("host", root);
    lookup.client(Optional.of(Client.NSLOOKUP));
    return lookup;
  }

  private static void readLine(Span line, LookupDraft lookup) {
    Matcher answer = ANSWER.matcher(line.text());
    Matcher denied = DENIED.matcher(line.text());
    BindRemarks.read(line, lookup);
    if (answer.lookingAt()) {
      lookup.name(answer.group(1));
      lookup.answer(answer.group(1), answer.group(2), line);
    } else if (denied.lookingAt()) {
      lookup.deny(denied.group(1), denied.group(2), line);
    } else if (EMPTY.matcher(line.text()).lookingAt()) {
      lookup.fail(Result.NO_DATA, line);
    } else if (line.text().startsWith("Address: ")) {
      lookup.server(line.text().substring("Address: ".length()).strip());
    }
  }
}
