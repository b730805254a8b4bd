package dev.whydns.conformance.coredns;

import dev.whydns.conformance.Sample;
import dev.whydns.simulation.Reply;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Version;
import dev.whydns.trace.Decision;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.Undecided;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.xbill.DNS.Message;

/**
 * Queries the real server, inside a sandbox, and prints how its replies compare with the model's.
 */
final class LookupComparison {
  private static final int QUERIES_PER_COREFILE = 10;
  private static final Duration REPLY = Duration.ofSeconds(8);
  private static final Duration PREDICTED_SILENCE = Duration.ofMillis(300);

  private LookupComparison() {}

  /**
   * Takes the release for the model to assume, the number of Corefile-and-query pairs, and perhaps
   * a pattern of text to hide from the model.
   */
  public static void main(String[] arguments) throws IOException, GeneralSecurityException {
    Model model = new Model(Version.of(arguments[0]));
    LookupGenerator generator = new LookupGenerator(Sample.seed());
    Tally tally = new Tally();
    try (Surroundings surroundings = new Surroundings()) {
      for (int left = Integer.parseInt(arguments[1]); left > 0; left -= QUERIES_PER_COREFILE) {
        String corefile = generator.corefile();
        List<LookupGenerator.Question> questions =
            generator.questions(corefile, Math.min(left, QUERIES_PER_COREFILE));
        try (RealCoreDns real = RealCoreDns.synced(corefile)) {
          Optional<String> refusal = model.refusal(corefile);
          if (real.started() != refusal.isEmpty()) {
            tally.disagree(corefile, real.log(), refusal.orElse("starts"));
          } else if (real.started()) {
            String shown = arguments.length > 2 ? corefile.replaceAll(arguments[2], "") : corefile;
            compare(corefile, model.snapshot(shown), questions, surroundings, tally);
          }
        }
      }
    }
    System.out.println(tally);
  }

  private static void compare(
      String corefile,
      Snapshot snapshot,
      List<LookupGenerator.Question> questions,
      Surroundings surroundings,
      Tally tally)
      throws IOException {
    for (LookupGenerator.Question question : questions) {
      Trace trace = Model.explain(snapshot, question);
      Result predicted = Model.result(trace);
      Duration patience = predicted.code() == Reply.Kind.SILENCE ? PREDICTED_SILENCE : REPLY;
      if (Reply.of(predicted.code()).isUnknown()) {
        tally.undecided(
            trace.decisions(Undecided.class).map(Decision::describe).distinct().toList()
                + " "
                + trace.needs());
        continue;
      }
      Optional<Message> reply = RealCoreDns.ask(question.name(), question.type(), patience);
      Result real = Result.seen(reply, surroundings.takeQueries());
      if (real.fits(predicted, corefile.contains("cache"))) {
        tally.agree(real.summary());
      } else {
        tally.disagree(corefile + "  " + question + "\n", real, predicted);
      }
    }
  }
}
