package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.netfilter.Backend;
import dev.whydns.netfilter.Chain;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.Ruleset;
import dev.whydns.netfilter.Table;
import dev.whydns.netfilter.Target;
import dev.whydns.rules.topic.DatapathTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.source.Span;
import dev.whydns.view.PlaceView;
import dev.whydns.view.datapath.Datapath;
import dev.whydns.view.kernel.FirewallStop;
import dev.whydns.view.kernel.Kernel;
import java.util.List;
import java.util.Optional;

/** Both iptables backends hold rules, and a packet must pass both. */
public final class BackendSplit extends Diagnosis {
  static final Rule RULE =
      DatapathTopics.LISTED_IPTABLES.ruleAtEachPlace("iptables-backend-split", BackendSplit::find);

  private BackendSplit(Draft draft, Kernel kernel) {
    super(
        draft
            .at(kernel.place())
            .about("backends")
            .fix(
                "have every program on the node, in containers too, use one backend"
                    + " (update-alternatives --config iptables), and reboot"));
  }

  private static Optional<BackendSplit> find(PlaceView here) {
    Datapath datapath = Datapath.of(here.view());
    Kernel kernel = datapath.kernelOf(here.place());
    if (!kernel.isListed()) {
      return Optional.empty();
    }
    return find(datapath, kernel, IpFamily.IPV4)
        .or(() -> find(datapath, kernel, IpFamily.IPV6))
        .map(draft -> new BackendSplit(draft, kernel));
  }

  private static Optional<Draft> find(Datapath datapath, Kernel kernel, IpFamily family) {
    List<Ruleset> nft = rulesets(kernel, family, Backend.NFT);
    List<Ruleset> legacy = rulesets(kernel, family, Backend.LEGACY);
    Optional<Span> inNft = firstRule(nft);
    Optional<Span> inLegacy = firstRule(legacy);
    if (inNft.isPresent() && legacy.isEmpty()) {
      return nft.stream()
          .flatMap(rules -> rules.legacyWarning().stream())
          .findFirst()
          .map(warning -> describeUnseen(kernel, warning, datapath.lostLookups(kernel::mayCarry)));
    }
    if (inNft.isEmpty() || inLegacy.isEmpty()) {
      return Optional.empty();
    }
    Optional<Loss> dropped =
        PacketDropped.losses(datapath).stream()
            .filter(loss -> loss.kernel().equals(kernel) && otherBackendFilters(loss, nft, legacy))
            .findFirst();
    return Optional.of(
        describe(kernel, dropped)
            .citing(inNft.get(), "this is in the nft backend")
            .citing(inLegacy.get(), "this is in the legacy backend"));
  }

  /** Only the nft backend warns of the other. */
  private static List<Ruleset> rulesets(Kernel kernel, IpFamily family, Backend backend) {
    return kernel.iptables().stream()
        .filter(rules -> rules.family().orElse(IpFamily.IPV4) == family)
        .filter(
            rules ->
                rules.backend().equals(Optional.of(backend))
                    || (backend == Backend.NFT && rules.legacyWarning().isPresent()))
        .toList();
  }

  private static Optional<Span> firstRule(List<Ruleset> rulesets) {
    for (Table table : rulesets.stream().flatMap(rules -> rules.tables().stream()).toList()) {
      for (Chain chain : table.chains()) {
        if (chain.policy().filter(policy -> policy.value() == Target.Standard.DROP).isPresent()) {
          return chain.policy().map(Located::span);
        }
        if (!chain.rules().isEmpty()) {
          return Optional.of(chain.rules().get(0).span());
        }
      }
    }
    return Optional.empty();
  }

  /** The split is to blame only if the backend that does not drop has rules at the same hook. */
  private static boolean otherBackendFilters(Loss loss, List<Ruleset> nft, List<Ruleset> legacy) {
    FirewallStop stop = loss.way().stop().orElseThrow();
    boolean nftDrops = nft.stream().anyMatch(rules -> rules.source().equals(stop.line().source()));
    List<Ruleset> other = nftDrops ? legacy : nft;
    return other.stream()
        .flatMap(rules -> rules.table(stop.table()).stream())
        .flatMap(table -> table.chain(stop.hook().name()).stream())
        .anyMatch(chain -> !chain.rules().isEmpty());
  }

  private static Draft describe(Kernel kernel, Optional<Loss> dropped) {
    String both =
        kernel.place().name() + " has iptables rules in both the legacy and the nft backend";
    if (dropped.isEmpty()) {
      return warning(both + ", and what one accepts, the other can still drop");
    }
    Loss loss = dropped.get();
    String message = "%s, and one drops %s, which the other lets pass";
    return draft(loss.severity(), message.formatted(both, loss.queries()))
        .citing(loss.way().cause())
        .explaining(loss.flow().symptoms());
  }

  /** The legacy tables may be empty, since listing them once is enough to create them. */
  private static Draft describeUnseen(Kernel kernel, Span warning, List<Evidence> lost) {
    String message =
        "%s has legacy iptables tables besides the nft rules that are shown, and a packet must pass"
            + " both";
    return draft(
            lost.isEmpty() ? Severity.INFO : Severity.WARNING,
            message.formatted(kernel.place().name()))
        .citing(warning, "the legacy tables are not shown")
        .explaining(lost)
        .toBeConfirmedBy(new Need("iptables-legacy-save"));
  }
}
