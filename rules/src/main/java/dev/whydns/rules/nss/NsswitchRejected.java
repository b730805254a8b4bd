package dev.whydns.rules.nss;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.nss.NssLine;
import dev.whydns.rules.edits.Words;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.source.Problem;
import dev.whydns.source.Span;
import dev.whydns.view.PlaceView;
import java.util.List;
import java.util.Optional;

/** A syntax error keeps glibc, from 2.33, from loading nsswitch.conf at all. */
public final class NsswitchRejected extends Diagnosis {
  static final Rule RULE =
      HostTopics.NSSWITCH.ruleAtEachPlace("nss-file-rejected", NsswitchRejected::find);

  private final Problem syntaxError;

  private NsswitchRejected(PlaceView here, Problem error) {
    super(describe(here, error).fix(mend(error)));
    this.syntaxError = error;
  }

  /** Returns the first error, which may be on the line of any database. */
  public Problem syntaxError() {
    return syntaxError;
  }

  private static Optional<NsswitchRejected> find(PlaceView here) {
    return here.hostsOrder()
        .flatMap(order -> order.chain().loadFailure())
        .map(error -> new NsswitchRejected(here, error));
  }

  private static boolean isInComment(Problem error) {
    return NssLine.at(error.span().wholeLine()).flatMap(NssLine::syntaxError).isEmpty();
  }

  private static Draft describe(PlaceView here, Problem error) {
    String message =
        "glibc 2.33 and later refuse all of nsswitch.conf, and so resolve no name at all, because ";
    String note =
        isInComment(error)
            ? "glibc reads a trailing comment as more sources"
            : "this fault voids every line of the file";
    return Diagnosis.error(message + error.message())
        .at(here.place())
        .citing(error.span(), note)
        .restingOn(here.libcReader())
        .explaining(LibcLookups.failures(here));
  }

  private static Fix mend(Problem error) {
    if (!isInComment(error)) {
      return Fix.of(
          "write the brackets as [STATUS=action], with SUCCESS, NOTFOUND, UNAVAIL or TRYAGAIN, and"
              + " return, continue or merge");
    }
    Span line = error.span().wholeLine();
    int sign = line.text().indexOf('#');
    return Fix.of("move the comment to a line of its own")
        .editing(sign < 0 ? List.of() : Words.liftComment(line.part(sign, line.length())));
  }
}
