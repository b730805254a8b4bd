package dev.whydns.parsers.netfilter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.netfilter.Chain;
import dev.whydns.netfilter.FirewallRule;
import dev.whydns.netfilter.Ruleset;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RuleLinePropertiesTest {
  private static final String HEAD =
      "*nat\n:SVC - [0:0]\n:SEP - [0:0]\n:ACCEPT - [0:0]\n-A OUTPUT -j SVC\n";

  private static Parsed<Ruleset> parse(String lines) {
    return IptablesParser.parse(Source.of("rules", HEAD + lines + "\nCOMMIT\n"));
  }

  @Provide
  Arbitrary<String> soundLines() {
    return Arbitraries.of(
        "-A SVC -d 10.96.0.10/32 -p udp -m comment --comment \"dns -> 10.0.0.2:53\" -m udp --dport"
            + " 53 -j SEP",
        "[1:20] -A SEP -p udp -m comment --comment \"dns\" -j DNAT --to-destination 10.255.0.2:53",
        "-A SEP ! -s 10.0.25.2/32 -i eth0 -j ACCEPT",
        "-A SVC -j LOG --log-prefix \"a -m comment --comment \" --log-level \"4\"",
        "-A SVC -g SEP");
  }

  @Provide
  Arbitrary<String> edits() {
    return Arbitraries.of(
        "", " ", "\"", "\\", "0", "9", ".", ":", "x", "{{", "SVC", "SEP", "OUTPUT", "ACCEPT",
        "DROP", "::1", " -j SVC");
  }

  @Property(seed = "53", tries = 3000)
  void lineHasTheSameProblemsAfterASoundOneOfItsShape(
      @ForAll("soundLines") String sound,
      @ForAll("edits") String edit,
      @ForAll @IntRange(max = 999) int position,
      @ForAll @IntRange(max = 6) int removed) {
    int at = position % sound.length();
    String line =
        sound.substring(0, at) + edit + sound.substring(Math.min(sound.length(), at + removed));
    // The doubled blank keeps the first line from being remembered.
    Parsed<Ruleset> inFull = parse(sound.replace("-A ", "-A  ") + "\n" + line);

    assertThat(parse(sound + "\n" + line).problems())
        .extracting(Problem::message)
        .isEqualTo(inFull.problems().stream().map(Problem::message).toList());
  }

  @Test
  void cycleIsFoundAmongLinesOfOneShape() {
    assertThat(parse("-A SVC -s 10.0.0.1 -j SEP\n-A SEP -s 10.0.0.2 -j SVC").problems())
        .singleElement()
        .asString()
        .contains("leads back");
  }

  @Provide
  Arbitrary<List<String>> commands() {
    return Arbitraries.of(
            "-A SVC -s 10.0.0.1 -j SEP",
            "-A SVC -s 10.0.0.2 -j SEP",
            "-A SVC -s 10.0.0.3 -j RETURN",
            " -A SEP -s 10.0.0.4 -j RETURN ",
            "-A SEP -s 10.0.0.5 -j SVC",
            "-I SVC 2 -j RETURN",
            "-R SVC 1 -j SEP",
            "-D SVC 1",
            "-D SEP -s 10.0.0.5 -j SVC",
            "-F SVC",
            "-X SEP",
            "-N SEP",
            "# a remark")
        .list()
        .ofMaxSize(14);
  }

  @Property(seed = "53", tries = 150)
  void longDumpHasTheRulesOfOneThatIsReadInFull(@ForAll("commands") List<String> commands) {
    String lines = String.join("\n", commands);

    assertThat(describe(parse(lines + "\n#" + "x".repeat(300_000))))
        .isEqualTo(describe(parse(lines.replace("-A ", "-A  "))).replace("-A  ", "-A "));
  }

  private static String describe(Parsed<Ruleset> parsed) {
    StringBuilder all = new StringBuilder();
    parsed.problems().forEach(problem -> all.append(problem.span().line() + problem.message()));
    for (Chain chain : parsed.value().tables().get(0).chains()) {
      all.append("\n" + chain.name());
      chain.rules().forEach(rule -> all.append("\n" + rule.span().line() + rule.span().text()));
    }
    return all.toString();
  }

  @Test
  void cycleEndsWithTheRuleThatClosedIt() {
    String cycle = "-A SVC -j SEP\n-A SEP -j RETURN\n-A SEP -j SVC\n-I SEP 1 -j RETURN\n";

    assertThat(parse(cycle + "-D SEP 2").problems())
        .extracting(problem -> problem.span().text())
        .containsExactly("-A SEP -j SVC");
    assertThat(parse(cycle + "-D SEP 3").problems()).isEmpty();
  }

  @Provide
  Arbitrary<List<String>> options() {
    return Arbitraries.of(
            "! -s 10.0.0.0/8",
            "--destination=192.0.2.1",
            "-o\teth+",
            "-m mark|! --mark 0x1/0x3",
            "-m comment|--comment \"a \\\"b\\\" \u00e9\"",
            "-m set|--match-set pods  src,dst",
            "-m addrtype|--dst-type LOCAL",
            "-p17")
        .list()
        .uniqueElements();
  }

  /** A bar parts the module from the option, which is what a span should hold. */
  @Property(seed = "53", tries = 300)
  void eachSpanCutsOutItsOption(
      @ForAll("options") List<String> options, @ForAll @IntRange(min = 1, max = 3) int blanks) {
    String gap = " ".repeat(blanks);
    String line =
        ("-A SVC|" + String.join("|", options) + "|-j MARK --set-mark 1").replace("|", gap);
    FirewallRule rule =
        parse(gap + line + gap).value().tables().get(0).chain("SVC").orElseThrow().rules().get(0);

    assertThat(rule.span().text()).isEqualTo(line);
    assertThat(rule.matches())
        .extracting(match -> match.span().text())
        .containsExactlyInAnyOrderElementsOf(
            options.stream().map(option -> option.substring(option.indexOf('|') + 1)).toList());
    assertThat(rule.target().orElseThrow().span().text()).isEqualTo("-j MARK --set-mark 1");
  }
}
