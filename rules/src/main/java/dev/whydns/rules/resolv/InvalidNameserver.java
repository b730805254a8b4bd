package dev.whydns.rules.resolv;

import static java.util.stream.Collectors.joining;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.Discard;
import dev.whydns.resolv.ResolvLine;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.source.Severity;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import dev.whydns.text.StrayCharacters;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** {@code resolv-invalid-nameserver}: a line that is meant to name a server gives none. */
public final class InvalidNameserver extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "resolv-invalid-nameserver",
          context -> ResolvFile.readByLibc(context).flatMap(InvalidNameserver::check));

  private static final int MOST_PER_FILE = 20;

  private final Discard discard;

  private InvalidNameserver(Draft draft, Discard discard) {
    super(draft);
    this.discard = discard;
  }

  /** Returns the word that is skipped, and why. */
  public Discard discard() {
    return discard;
  }

  private static Stream<InvalidNameserver> check(ResolvFile file) {
    Set<ResolvLine> reported = new HashSet<>();
    return file.lost(Discard.Setting.NAMESERVER)
        .filter(
            lost ->
                lost.reason() != Discard.Reason.TOO_MANY
                    && !isRemark(lost)
                    && reported.add(lost.line()))
        .limit(MOST_PER_FILE)
        .map(lost -> describe(file, lost));
  }

  /** Words after the address do no harm unless they were meant as another one. */
  private static boolean isRemark(Discard lost) {
    return lost.reason() == Discard.Reason.EXTRA_WORD
        && !lost.word().text().matches(".*\\d[.:].*|.*::.*");
  }

  private static InvalidNameserver describe(ResolvFile file, Discard lost) {
    boolean noneLeft =
        file.settings().nameservers().isEmpty() && !file.settings().nameserversUnknown();
    Severity severity =
        noneLeft || lost.reason() == Discard.Reason.NOT_AN_ADDRESS
            ? Severity.ERROR
            : Severity.WARNING;
    Advice advice = advice(lost);
    String what = lost.word().equals(lost.line().keyword()) ? "the line " : "the nameserver ";
    Draft draft =
        Diagnosis.draft(
                severity,
                file.reader()
                    + " skips "
                    + what
                    + Prose.quote(lost.word().text().strip())
                    + " because "
                    + advice.why
                    + (noneLeft ? ", and no other server is left" : ""))
            .at(file.place())
            .citing(lost.word().span(), "this server is never asked")
            .restingOn(file.release())
            .explaining(file.failures(seen -> noneLeft))
            .fix(repair(Fix.of(advice.fix), lost));
    return new InvalidNameserver(draft, lost);
  }

  /** Gives each address on the line a clean line, and asks for one if there is none. */
  private static Fix repair(Fix fix, Discard lost) {
    ResolvLine line = lost.line();
    if (lost.word().text().endsWith("\r")) {
      return fix.editing(ResolvEdits.deleteCarriageReturns(line.span().source()));
    }
    String meant =
        line.keyword()
            + " "
            + line.argumentsBeforeComment().stream().map(Word::text).collect(joining(" "));
    List<String> values =
        Stream.of(StrayCharacters.without(meant).strip().split("[\\s,;=\"']+"))
            .skip(1)
            .map(value -> value.replaceFirst("^\\[?([0-9.]++|(?<=\\[)[^\\]]++)\\]?[:#]53$", "$1"))
            .toList();
    if (!values.isEmpty()
        && values.stream().allMatch(value -> IpAddress.parseScoped(value).isPresent())) {
      return fix.editing(
          ResolvEdits.rewrite(
              line, values.stream().map(value -> "nameserver " + value).collect(joining("\n"))));
    }
    return fix.askingFor(
        Words.SERVER, address -> ResolvEdits.rewrite(line, "nameserver " + address));
  }

  private record Advice(String why, String fix) {}

  private static Advice advice(Discard lost) {
    String text = lost.word().text();
    if (text.endsWith("\r")) {
      return new Advice(
          "it ends in a carriage return (Windows line ending)",
          "save the file with Unix line endings");
    }
    if (StrayCharacters.in(lost.line().toString()).isPresent()) {
      return new Advice(
          lost.explanation(),
          "retype the line in plain ASCII, and save the file without a byte order mark");
    }
    if (lost.reason() == Discard.Reason.NOT_AN_ADDRESS && text.contains(",")) {
      return new Advice(
          "a comma is not part of an address", "put each address on a nameserver line of its own");
    }
    if (lost.reason() == Discard.Reason.NOT_AN_ADDRESS
        && text.matches("(?:[0-9.]++|\\[[^\\]]++\\])[:#]\\d++")) {
      return new Advice(
          "resolv.conf cannot name a port",
          "write the address alone; for a port other than 53, forward to it from a local server"
              + " such as dnsmasq");
    }
    return new Advice(
        lost.explanation(),
        lost.reason() == Discard.Reason.EXTRA_WORD
            ? "put each address on a nameserver line of its own"
            : "write the line as 'nameserver' and one IP address, starting in the first column");
  }
}
