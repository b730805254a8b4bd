package dev.whydns.rules.resolv;

import static java.lang.String.format;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.resolv.Discard;
import dev.whydns.resolv.ResolvLine;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.source.Severity;
import dev.whydns.text.Prose;
import dev.whydns.text.StrayCharacters;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A line that is meant to name a server gives none. */
public final class InvalidNameserver extends Diagnosis {
  static final Rule RULE =
      HostTopics.RESOLV_CONF.rule("resolv-invalid-nameserver", InvalidNameserver::find);

  private static final int MOST_PER_FILE = 20;
  private static final String ONE_PER_LINE = "put each address on a nameserver line of its own";

  private final Discard discard;

  private InvalidNameserver(ResolvFile file, Discard lost, Advice advice) {
    super(describe(file, lost, advice.why).fix(ResolvEdits.repairServer(Fix.of(advice.fix), lost)));
    this.discard = lost;
  }

  /** Returns the word that is skipped, and why. */
  public Discard discard() {
    return discard;
  }

  private static List<InvalidNameserver> find(Context context) {
    List<InvalidNameserver> found = new ArrayList<>();
    for (ResolvFile file : ResolvFile.allShown(context)) {
      Set<ResolvLine> reported = new HashSet<>();
      file.lost(Discard.Setting.NAMESERVER)
          .filter(lost -> lost.reason() != Discard.Reason.TOO_MANY && !isRemark(lost))
          .filter(lost -> reported.add(lost.line()))
          .limit(MOST_PER_FILE)
          .forEach(lost -> found.add(new InvalidNameserver(file, lost, advice(lost))));
    }
    return found;
  }

  /** Words after the address do no harm unless they were meant as another one. */
  private static boolean isRemark(Discard lost) {
    return lost.reason() == Discard.Reason.EXTRA_WORD
        && !lost.word().text().matches(".*\\d[.:].*|.*::.*");
  }

  private static Draft describe(ResolvFile file, Discard lost, String why) {
    boolean grave =
        file.hasNoServer()
            || lost.reason() == Discard.Reason.NOT_AN_ADDRESS
            // Of a template, none of whose literal lines gives a server.
            || (lost.reason() == Discard.Reason.UNKNOWN_KEYWORD
                && file.settings().nameservers().isEmpty());
    String what = lost.word().equals(lost.line().keyword()) ? "line" : "nameserver";
    String word = Prose.quote(lost.word().text().strip());
    String rest = file.hasNoServer() ? ", and no other server is left" : "";
    String message =
        format("%s skips the %s %s because %s%s", file.reader(), what, word, why, rest);
    return Diagnosis.draft(grave ? Severity.ERROR : Severity.WARNING, message)
        .at(file.place())
        .citing(lost.word().span(), "this server is never asked")
        .restingOn(file.release())
        .explaining(file.here().failures(seen -> file.hasNoServer()));
  }

  private record Advice(String why, String fix) {}

  private static Advice advice(Discard lost) {
    String text = lost.word().text();
    boolean noAddress = lost.reason() == Discard.Reason.NOT_AN_ADDRESS;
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
    if (noAddress && text.contains(",")) {
      return new Advice("a comma is not part of an address", ONE_PER_LINE);
    }
    if (noAddress && text.matches("(?:[0-9.]++|\\[[^\\]]++\\])[:#]\\d++")) {
      return new Advice(
          "resolv.conf cannot name a port",
          "write the address alone; for a port other than 53, forward to it from a local server"
              + " such as dnsmasq");
    }
    return new Advice(
        lost.explanation(),
        lost.reason() == Discard.Reason.EXTRA_WORD
            ? ONE_PER_LINE
            : "write the line as 'nameserver' and one IP address, starting in the first column");
  }
}
