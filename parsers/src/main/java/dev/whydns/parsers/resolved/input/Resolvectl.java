package dev.whydns.parsers.resolved.input;

import dev.whydns.machine.Activity;
import dev.whydns.parsers.draft.Arguments;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.resolved.Assignment;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.resolved.state.ResolvedStatus;
import dev.whydns.resolved.state.ScopeReport;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Limits;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import dev.whydns.text.Numbers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what resolvectl shows of the daemon, and follows what it changes. */
final class Resolvectl {
  private static final Map<String, String> FIELDS =
      Map.of(
          "dns",
          StatusReader.SERVERS,
          "domain",
          StatusReader.DOMAINS,
          "default-route",
          StatusReader.DEFAULT_ROUTE,
          "dnsovertls",
          StatusReader.TLS);
  private static final Pattern NOT_RUNNING =
      Pattern.compile(
          "(?:resolve1|systemd-resolved)\\.service (?:not found|is masked)|resolve1 was not"
              + " provided|Could not activate remote peer");

  private Resolvectl() {}

  static boolean read(Invocation run, Limits limits) {
    Arguments arguments =
        run.arguments(
            "-i", "--interface", "-t", "--type", "-p", "--protocol", "--set-dns", "--set-domain");
    PlaceDraft place = run.place();
    Matcher stopped = NOT_RUNNING.matcher(run.output().text());
    if (stopped.find()) {
      place.observe(
          new Activity(Program.RESOLVED, false, run.output().span(stopped.start(), stopped.end())));
      return true;
    }
    String verb = arguments.operand(0);
    if (run.output().text().stripLeading().startsWith("[")
        && (verb.isEmpty() || verb.equals("status"))) {
      return StatusReader.readJson(run.output(), run.isWhole(), limits)
          .map(status -> record(status, place))
          .orElse(false);
    }
    if (arguments.has("--status")
        || (run.runs("resolvectl")
            && (verb.equals("status") || (verb.isEmpty() && !arguments.has("--version"))))) {
      return StatusReader.read(run.output(), Optional.empty(), run.isWhole())
          .map(status -> record(status, place))
          .orElse(false);
    }
    if (FIELDS.containsKey(verb) && arguments.operands().size() <= 2) {
      return StatusReader.read(run.output(), Optional.ofNullable(FIELDS.get(verb)), run.isWhole())
          .map(status -> record(status, place))
          .orElse(false);
    }
    if (!run.output().text().isBlank()) {
      return false;
    }
    if (FIELDS.containsKey(verb)) {
      List<String> values = arguments.operands().subList(2, arguments.operands().size());
      set(run, arguments.operand(1), Map.of(verb, values));
    } else if (arguments.has("--set-dns", "--set-domain")) {
      set(
          run,
          arguments.value("-i", "--interface").orElse(""),
          Map.of("dns", arguments.values("--set-dns"), "domain", arguments.values("--set-domain")));
    } else if (verb.equals("revert") || arguments.has("--revert")) {
      forget(place);
    } else {
      return false;
    }
    place.changed();
    return true;
  }

  /** A mode such as {@code opportunistic} is not on. */
  private static Optional<Located<Boolean>> isOn(List<Word> values) {
    return values.stream()
        .findFirst()
        .map(
            word ->
                word.holding(
                    new Assignment(Optional.empty(), word, word).asBoolean().orElse(false)));
  }

  static boolean record(ResolvedStatus status, PlaceDraft place) {
    place.observe(
        place
            .latest(ResolvedStatus.class)
            .map(earlier -> earlier.updatedBy(status))
            .orElse(status));
    place.observe(new Activity(Program.RESOLVED, true, status.span()));
    return true;
  }

  static void forget(PlaceDraft place) {
    place.forget(ResolvedStatus.class);
  }

  private static void set(Invocation run, String link, Map<String, List<String>> values) {
    Function<String, Optional<List<Word>>> given =
        verb ->
            Optional.ofNullable(values.get(verb))
                .filter(list -> !list.isEmpty())
                .map(
                    list ->
                        list.stream()
                            .filter(text -> !text.isEmpty())
                            .map(text -> new Word(text, run.command()))
                            .toList());
    ScopeReport report =
        new ScopeReport(
            Optional.of(link),
            run.command(),
            given
                .apply("dns")
                .map(
                    words ->
                        words.stream()
                            .flatMap(word -> ServerAddress.parse(word).stream())
                            .toList()),
            Optional.empty(),
            given
                .apply("domain")
                .map(
                    words ->
                        words.stream()
                            .flatMap(word -> RoutingDomain.parse(word).stream())
                            .toList()),
            given.apply("default-route").flatMap(Resolvectl::isOn),
            given.apply("dnsovertls").flatMap(Resolvectl::isOn),
            Optional.empty());
    if (Numbers.decimal(link, Integer.MAX_VALUE).isPresent()) {
      forget(run.place()); // Links are kept by name, so it is not known which one changed.
    } else {
      record(
          new ResolvedStatus(
              List.of(report), false, Optional.empty(), Optional.empty(), run.command()),
          run.place());
    }
  }
}
