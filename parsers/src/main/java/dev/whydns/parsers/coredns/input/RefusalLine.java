package dev.whydns.parsers.coredns.input;

import dev.whydns.coredns.log.LogEntry;
import dev.whydns.coredns.log.LogEntry.Obstacle;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A line in which CoreDNS refuses its configuration. */
record RefusalLine(String message, Optional<Obstacle> obstacle, Span span)
    implements LogEntry.StartFailure {
  private static final Pattern REFUSAL =
      Pattern.compile(
          "(?:\\S{0,200}(?:Corefile|\\.server|\\.override)\\S{0,40}:\\d{1,6} - (?:Error during"
              + " parsing|Syntax error|Parse error)|cannot serve [a-z0-9]{3,6}://|error inspecting"
              + " server blocks).*");
  private static final Pattern PLUGIN_REFUSAL =
      Pattern.compile("(?:^\\s{0,20}|\\d |: )(plugin/[a-z_0-9]{2,30}: .*)");
  private static final Pattern DIRECTIVE =
      Pattern.compile("(?:Unknown|no action found for) directive '([^']{1,100})'");
  private static final Pattern PLUGIN = Pattern.compile("plugin/(\\w{1,30}): ");
  private static final Pattern PROPERTY =
      Pattern.compile("(?:unknown property|Unexpected token) '([^']{1,100})'");

  /** The first that matches counts. */
  private static final List<Map.Entry<Obstacle, Pattern>> OBSTACLES =
      List.of(
          sign(
              Obstacle.PORT_DENIED,
              "Listen(?:Packet)?: listen \\w{3} \\S{1,60} bind: permission denied"),
          sign(
              Obstacle.FOREIGN_ADDRESS,
              "Listen(?:Packet)?: listen \\w{3} \\S{1,60} bind: cannot assign"),
          sign(
              Obstacle.NO_COREFILE,
              "loading Caddyfile via \\w{1,10}: (?:open|read) \\S{0,200}Corefile"),
          sign(
              Obstacle.UNREADABLE_FILE,
              "(?<!\\] )plugin/(?!forward|proxy)\\w{2,30}: .{0,400}?open \\S{1,255}: (?:no"
                  + " such|permission)"),
          sign(
              Obstacle.SYNTAX,
              "^(?!.*(?:plugin/|Unknown directive)).*(?:Corefile|\\.server|\\.override):\\d{1,6}"
                  + " - "));

  /** These count only in a line that is already known to be a refusal. */
  private static final List<Map.Entry<Obstacle, Pattern>> REASONS =
      List.of(
          sign(Obstacle.REPEAT, "cannot serve |can only be used once"),
          sign(
              Obstacle.NO_UPSTREAM,
              "^plugin/(?:forward|proxy).*(?:no nameservers found|not an IP address or file|failed"
                  + " to open file)"));

  static Optional<RefusalLine> read(String line, Span span) {
    // Every line of every input comes here, so most must be turned away cheaply.
    if (Stream.of("bind: ", "Caddyfile", "plugin/", " - ", "error inspecting", "no action found")
        .noneMatch(line::contains)) {
      return Optional.empty();
    }
    Optional<Obstacle> obstacle = first(OBSTACLES, line);
    return messageIn(line)
        .or(() -> obstacle.map(any -> line))
        .map(message -> new RefusalLine(message, obstacle.or(() -> first(REASONS, message)), span));
  }

  private static Optional<String> messageIn(String line) {
    if (line.contains("no action found for directive")) {
      return Optional.of(line.strip());
    }
    if (line.contains("plugin/")
        && (!line.contains("] plugin/") || line.contains("reload failed"))) {
      return group(PLUGIN_REFUSAL, line, 1);
    }
    return line.contains(" - ") || line.contains("error inspecting")
        ? group(REFUSAL, line, 0)
        : Optional.empty();
  }

  @Override
  public Optional<String> plugin() {
    return group(DIRECTIVE, message, 1).or(() -> group(PLUGIN, message, 1));
  }

  @Override
  public Optional<String> option() {
    return lacksPlugin() ? Optional.empty() : group(PROPERTY, message, 1);
  }

  @Override
  public boolean lacksPlugin() {
    return DIRECTIVE.matcher(message).find();
  }

  @Override
  public boolean isParseError() {
    return message.contains("Error during parsing");
  }

  @Override
  public Object subject() {
    return List.of(RefusalLine.class, message);
  }

  @Override
  public String describe() {
    return "CoreDNS refuses its configuration";
  }

  private static Map.Entry<Obstacle, Pattern> sign(Obstacle obstacle, String regex) {
    return Map.entry(obstacle, Pattern.compile(regex));
  }

  private static Optional<Obstacle> first(List<Map.Entry<Obstacle, Pattern>> signs, String text) {
    return signs.stream()
        .filter(sign -> sign.getValue().matcher(text).find())
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private static Optional<String> group(Pattern pattern, String text, int group) {
    return pattern.matcher(text).results().findFirst().map(found -> found.group(group));
  }
}
