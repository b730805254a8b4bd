package dev.whydns.rules.resolv;

import static java.lang.String.format;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.resolv.Discard;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.source.Edit;
import dev.whydns.source.Version;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** An option is misspelt, capped, or unknown to the C library. */
public final class OptionIgnored extends Diagnosis {
  static final Rule RULE =
      HostTopics.RESOLV_CONF.rule("resolv-option-ignored", OptionIgnored::find);

  private static final int MOST_PER_FILE = 20;

  /** Hints and relics, whose loss changes no answer. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "edns0|trust-ad|no-reload|debug|inet6|no-check-names|ip6-bytestring|(no-)?ip6-dotint");

  /** The second half of a fault such as "attempts 3". */
  private static final Pattern BARE_NUMBER = Pattern.compile("[=\\d\\s]++");

  private static final List<String> KNOWN = ResolvReader.glibc(Version.of("2.42")).optionNames();
  private static final List<String> NUMBERS = List.of("ndots", "timeout", "attempts");

  /** What other systems call glibc's options. */
  private static final Map<String, String> FOREIGN =
      Map.of("retries", "attempts", "retry", "attempts", "retrans", "timeout", "tcp", "use-vc");

  private final Discard discard;

  private OptionIgnored(ResolvFile file, Discard lost) {
    super(
        Diagnosis.warning(message(file.reader(), lost))
            .at(file.place())
            .citing(lost.word().span(), "this does not take effect as written")
            .restingOn(file.release())
            .fix(mend(lost)));
    this.discard = lost;
  }

  /** Returns the option, and why it does not have its effect. */
  public Discard discard() {
    return discard;
  }

  private static List<OptionIgnored> find(Context context) {
    List<OptionIgnored> found = new ArrayList<>();
    for (ResolvFile file : ResolvFile.allShown(context)) {
      file.lost(Discard.Setting.OPTION)
          .filter(lost -> !HARMLESS.matcher(text(lost)).matches())
          .filter(lost -> !BARE_NUMBER.matcher(lost.word().text()).matches())
          .limit(MOST_PER_FILE)
          .forEach(lost -> found.add(new OptionIgnored(file, lost)));
    }
    return found;
  }

  private static String message(ResolvReader reader, Discard lost) {
    String option = Prose.quote(text(lost));
    if (lost.reason() == Discard.Reason.CAPPED || lost.reason() == Discard.Reason.NOT_A_NUMBER) {
      return format(
          "%s reads %s as %s because %s", reader, option, asRead(lost), lost.explanation());
    }
    return isTooNew(lost)
        ? format("this release of %s does not have the option %s, and ignores it", reader, option)
        : format("%s ignores the option %s because %s", reader, option, lost.explanation());
  }

  private static Fix mend(Discard lost) {
    if (lost.reason() == Discard.Reason.CAPPED) {
      return Fix.of("write " + asRead(lost) + ", or another value that is in range")
          .editing(Words.replace(lost.word(), asRead(lost)));
    }
    if (lost.reason() == Discard.Reason.NOT_A_NUMBER) {
      return Fix.of("write a whole number directly after " + Prose.quote(name(lost) + ":"))
          .editing(ResolvEdits.joinNumber(lost, name(lost)));
    }
    if (lost.reason() == Discard.Reason.UNKNOWN_OPTION) {
      return respell(lost);
    }
    String layout =
        "write each option after the keyword 'options', which starts in the first column, with"
            + " blanks between them";
    return Fix.of(layout).editing(ResolvEdits.tidyOptions(lost.line()));
  }

  private static Fix respell(Discard lost) {
    List<Edit> deletion = ResolvEdits.deleteValue(lost.word().span());
    if (isTooNew(lost)) {
      return Fix.of("delete the option, or use a current glibc, which has it").editing(deletion);
    }
    String meant = FOREIGN.getOrDefault(name(lost), Prose.nearest(name(lost), KNOWN).orElse(""));
    if (meant.isEmpty()) {
      return Fix.of("delete the option").editing(deletion);
    }
    return NUMBERS.contains(meant)
        ? Fix.of("write it as " + meant + ":NUMBER").editing(ResolvEdits.joinNumber(lost, meant))
        : Fix.of("write it as " + meant).editing(Words.replace(lost.word(), meant));
  }

  private static boolean isTooNew(Discard lost) {
    return lost.reason() == Discard.Reason.UNKNOWN_OPTION
        && KNOWN.contains(text(lost))
        && !NUMBERS.contains(text(lost));
  }

  private static String text(Discard lost) {
    return lost.word().text().strip();
  }

  private static String name(Discard lost) {
    return text(lost).split("[:=]", 2)[0];
  }

  private static String asRead(Discard lost) {
    return name(lost) + ":" + lost.number().orElseThrow();
  }
}
