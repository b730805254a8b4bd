package dev.whydns.parsers.nftables;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.whydns.netfilter.Counters;
import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.Match.Side;
import dev.whydns.netfilter.PortRange;
import dev.whydns.netfilter.Target;
import dev.whydns.nftables.NftChain;
import dev.whydns.nftables.NftFamily;
import dev.whydns.nftables.NftHook;
import dev.whydns.nftables.NftRule;
import dev.whydns.nftables.NftRuleset;
import dev.whydns.nftables.NftTable;
import dev.whydns.source.FilePath;
import dev.whydns.source.Limit;
import dev.whydns.source.Limits;
import dev.whydns.source.Parsed;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NftablesParserTest {
  private static final Match DNS_PORT =
      new Match.Ports(Side.DESTINATION, List.of(PortRange.of(53)));

  @Test
  void listingKeepsHandlesCountersAndSpans() {
    NftRuleset ruleset =
        listing(
            """
            table inet filter { # handle 1
            	set resolvers { # handle 2
            		type ipv4_addr
            		elements = { 10.0.0.53,
            			     10.0.0.54 comment "spare" }
            	}
            	chain output { # handle 3
            		type filter hook output priority filter + 10; policy drop;
            		udp dport 53 counter packets 7 bytes 420 accept # handle 9
            	}
            }
            """);

    NftTable table = ruleset.table(NftFamily.INET, "filter").orElseThrow();
    NftChain chain = table.chain("output").orElseThrow();
    NftRule rule = chain.rules().get(0);
    assertThat(table.sets().get(0).elements())
        .extracting(Span::text)
        .containsExactly("10.0.0.53", "10.0.0.54 comment \"spare\"");
    assertThat(chain.base().orElseThrow().hook()).isEqualTo(NftHook.OUTPUT);
    assertThat(chain.policy().orElseThrow().span().text()).isEqualTo("policy drop");
    assertThat(rule.span().text()).isEqualTo("udp dport 53 counter packets 7 bytes 420 accept");
    assertThat(rule.handle()).hasValue(9);
    assertThat(rule.counters()).contains(new Counters(7, 420));
    assertThat(rule.matches()).containsExactly(new Match.Protocol(17), DNS_PORT);
    assertThat(rule.statements())
        .extracting(each -> each.span().text())
        .containsExactly("udp dport 53", "udp dport 53", "accept");
    assertThat(ruleset.showsAllTables()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "ip, 0, 0",
    "ip, -5, -5",
    "ip, dstnat - 10, -110",
    "inet, srcnat + 1, 101",
    "bridge, filter, -200",
    "ip, $early, -300"
  })
  void priorityIsANumber(String family, String written, int expected) {
    String text =
        "define early = raw\ntable %s t { chain c { type filter hook input priority %s; }; }"
            .formatted(family, written);

    assertThat(onlyChain(file(text).value()).base().orElseThrow().priority()).isEqualTo(expected);
  }

  @Test
  void scriptLeavesWhatItsCommandsMake() {
    Parsed<NftRuleset> script =
        file(
            """
            add table ip gone
            flush ruleset
            add table inet t
            add chain inet t c { type filter hook input priority 0; }
            add chain inet t old
            add rule inet t c reject
            flush chain inet t c
            add set inet t ports { type inet_service; }
            add element inet t ports { 53, 80 }
            delete element inet t ports { 80 }
            add rule inet t c th dport @ports accept
            insert rule inet t c counter
            inet t c drop
            add rule inet t c index 0 return
            delete chain inet t old
            """);

    assertThat(script.problems()).isEmpty();
    List<NftRule> rules = onlyChain(script.value()).rules();
    assertThat(rules)
        .extracting(rule -> rule.span().text())
        .containsExactly("counter", "return", "th dport @ports accept", "drop");
    assertThat(rules.get(2).matches()).containsExactly(DNS_PORT);
  }

  @Test
  void includedFilesShareTheirVariables() {
    NftOptions options =
        NftOptions.file()
            .withFiles(
                Map.of(
                    FilePath.of("/etc/defines.nft"),
                        Source.of("defines.nft", "define dns = { 53 }\n"),
                    FilePath.of("/etc/nft.d/a.nft"),
                        Source.of("a.nft", "th dport { $dns } accept\n")))
            .withWholeFolder(FilePath.of("/etc/nft.d"));
    String main =
        "include \"defines.nft\"\ntable ip t { chain c {\ninclude \"/etc/nft.d/*.nft\"\n} }\n";

    NftChain chain = onlyChain(NftablesParser.parse(Source.of("main", main), options).value());

    assertThat(chain.rules())
        .singleElement()
        .satisfies(
            rule -> {
              assertThat(rule.matches()).containsExactly(DNS_PORT);
              assertThat(rule.span().source().name()).isEqualTo("a.nft");
            });
    assertThat(chain.showsAllRules()).isTrue();
  }

  @Test
  void includeThatIsNotSuppliedMayAddAnything() {
    Parsed<NftRuleset> parsed =
        file("include \"/etc/more.nft\"\ntable ip t { chain c { ip daddr $dns accept; }; }\n");

    assertThat(parsed.problems()).isEmpty();
    assertThat(parsed.value().showsAllTables()).isFalse();
    assertThat(onlyChain(parsed.value()).showsAllRules()).isFalse();
    assertThat(onlyChain(parsed.value()).rules().get(0).matches())
        .contains(new Match.Unknown("ip daddr"));
  }

  @Test
  void listingThatIsCutOffIsPartial() {
    NftRuleset ruleset = listing("table ip t {\n\tchain c {\n\t\ttcp dport 22 accept\n");

    assertThat(ruleset.showsAllTables()).isFalse();
    assertThat(onlyChain(ruleset).showsAllRules()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          table ip t { chain c { accept; }                        | never closed
          table ip t { }; }                                       | closes nothing
          table ip t { chain c { ip daddr $dns accept; }; }       | '$dns' is not defined
          table ip t { chain c { jump nowhere; }; }               | no chain 'nowhere'
          table ip t { chain c { ip daddr @dns accept; }; }       | no set 'dns'
          table ip t { chain c { udp dport accept; }; }           | a value is missing
          table ip t { chain c { policy reject; }; }              | 'accept' or 'drop'
          table ip t { chain c { type filter hook in priority 0; }; } | a base chain is declared
          table ip t { udp dport 53 accept; }                     | a rule belongs in a chain
          add rule ip t c accept                                  | there is no table ip t
          iptables -A INPUT -j ACCEPT                             | not a command of nft
          """)
  void errorNamesWhatNftWouldRefuse(String line, String message) {
    Parsed<NftRuleset> parsed = file("flush ruleset\n" + line + "\n");

    assertThat(parsed.hasErrors()).isTrue();
    assertThat(parsed.problems().get(0).message()).contains(message);
    assertThat(parsed.problems().get(0).span().line()).isEqualTo(2);
  }

  @Test
  void windowsLineEndsAreRefusedOnceInAFileAndReadInAListing() {
    String text = "table ip t {\r\n chain c {\r\n  drop\r\n }\r\n}\r\n";

    assertThat(file(text).problems()).singleElement().asString().contains("Unix line endings");
    assertThat(onlyChain(listing(text)).rules().get(0).targets())
        .containsExactly(Target.Standard.DROP);
  }

  @Test
  void variablesThatMultiplyAreRefusedAtTheLimit() {
    StringBuilder text = new StringBuilder("define v0 = { 1, 2 }\n");
    for (int level = 1; level <= 60; level++) {
      text.append("define v%d = { $v%d, $v%<d }\n".formatted(level, level - 1));
    }
    text.append("table ip t { chain c { tcp dport $v60 accept; }; }\n");
    NftOptions small = NftOptions.file().within(Limits.standard().with(Limit.RULESET_SIZE, 5000));

    Parsed<NftRuleset> parsed = NftablesParser.parse(Source.of("bomb", text.toString()), small);

    assertThat(parsed.problems())
        .singleElement()
        .asString()
        .contains("the ruleset-size limit of 5000");
    assertThat(parsed.value().tables()).isEmpty();
    assertThat(parsed.value().showsAllTables()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"{", "(", "1 | "})
  void deepNestingIsRefused(String opener) {
    String text = "table ip t { chain c { meta mark " + opener.repeat(5000) + "1\n";

    assertThat(file(text).problems())
        .singleElement()
        .asString()
        .contains("the nesting limit of 100");
  }

  private static Parsed<NftRuleset> file(String text) {
    return NftablesParser.parse(Source.of("nftables.conf", text));
  }

  private static NftRuleset listing(String text) {
    Parsed<NftRuleset> parsed =
        NftablesParser.parse(Source.of("nft list ruleset", text), NftOptions.listing());
    assertThat(parsed.problems()).isEmpty();
    return parsed.value();
  }

  private static NftChain onlyChain(NftRuleset ruleset) {
    return Iterables.getOnlyElement(Iterables.getOnlyElement(ruleset.tables()).chains());
  }
}
