package dev.whydns.parsers.symptom;

import dev.whydns.clue.ToldFailure;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the sentence in which a report tells of failing lookups without quoting a resolver. */
final class ToldFailures {
  /** A report says what it is about near its top. */
  private static final int MOST_CHARACTERS = 10_000;

  private static final String CANNOT =
      "(?:can ?not|can['’]?t|could ?n['’o]t|(?:unable|not able|fail\\w*) to|do(?:es)? ?n['’o]t"
          + "|won['’]t|not|stop\\w*|no longer)";
  private static final String BROKEN =
      "(?:fail|broken?|breaks|(?:not|n['’]t|stop\\w*|no longer) (?:work|resolv|respond)"
          + "|tim\\w+ ?out|unreachable|not reachable)";
  private static final String NAME = "[`'\"]?(?<name>[\\w-]++(?:\\.[a-z\\d-]++){1,20}+)";

  private static final Pattern SAID =
      Pattern.compile(
          String.join(
              "|",
              "(?i)\\b"
                  + CANNOT
                  + " resolv\\w++ (?:"
                  + NAME
                  + "(?<!\\.js|\\.ts|\\.css)(?![:/]\\w)|(?:[\\w'-]++ ){0,3}?"
                  + "(?:host|domain|dns|fqdn|(?:service|container) name)(?:s|names?)?\\b)",
              "\\b(?:dns|(?:host ?)?name resol\\w++)(?: [\\w'-]++){0,3}? \\w*?" + BROKEN,
              "\\b(?:host ?name|domain|host)s?(?: \\S++){0,2}? " + CANNOT + " (?:be(?:ing)? )?resolv",
              "\\bdns (?:\\w++ )?(?:issue|problem|error)|\\b(?:breaks?|broken?) dns\\b",
              "\\bcoredns\\b.{0,60}?\\bcrash",
              "\\b(?:return|get|got|giv)\\w*+ `?(?:NXDOMAIN|SERVFAIL)",
              "\\bunknown ?host|\\bno such host|\\bhost not found|\\bgaierror|\\bserver misbehaving",
              "(?:无法|不能|無法)解析.{0,12}(?:域名|主机|dns)",
              "(?:域名|主机名|dns).{0,12}(?:无法解析|不能解析|解析(?:失败|不了|错误|异常|超时))",
              "名前解決.{0,6}(?:できな|できません|失敗)|не (?:резолв|работает dns)",
              "Namensauflösung.{0,30}(?:nicht|fehl)|no resuelve|não resolve|ne résout pas"));

  private ToldFailures() {}

  /** Records the first such sentence, and tells whether there was one. */
  static boolean read(Source text, PlaceDraft place) {
    Matcher said = SAID.matcher(text.text());
    said.region(0, Math.min(text.text().length(), MOST_CHARACTERS));
    while (said.find()) {
      Span words = text.span(said.start(), said.end());
      if (isSentence(words.wholeLine())) {
        boolean named = said.group("name") != null;
        if (named || place.latest(ToldFailure.class).isEmpty()) {
          place.observe(
              new ToldFailure(
                  named ? AskedName.of(text.whole(), said) : Optional.empty(), words));
        }
        return true;
      }
    }
    return false;
  }

  /** Comments and code speak of failures that nobody has had. A title looks like a comment. */
  private static boolean isSentence(Span line) {
    String text = line.text().strip();
    boolean comment = text.startsWith("#") || text.startsWith(";");
    return (!comment || line.original().line() == 1) && !FailureMessages.isCode(text);
  }
}
