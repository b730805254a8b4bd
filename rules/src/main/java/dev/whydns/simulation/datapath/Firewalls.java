package dev.whydns.simulation.datapath;

import com.google.common.collect.Iterables;
import dev.whydns.kernel.ForeignDatapath;
import dev.whydns.machine.Memo;
import dev.whydns.netfilter.Backend;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.Ruleset;
import dev.whydns.netfilter.Table;
import dev.whydns.netfilter.TableKind;
import dev.whydns.netfilter.state.LoadedNftables;
import dev.whydns.netfilter.state.LoadedRules;
import dev.whydns.netfilter.state.NftablesFile;
import dev.whydns.netfilter.state.RulesFile;
import dev.whydns.nftables.NftRuleset;
import dev.whydns.packet.PacketTracer;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Span;
import dev.whydns.view.kernel.UnseenRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The rulesets in effect in one network namespace, and how much of the firewall they show. */
final class Firewalls {
  private static final Memo<List<Ruleset>> WHOLE_FILES = new Memo<>();

  static final Need IPTABLES = new Need("iptables-save");
  static final Need LEGACY = new Need("iptables-legacy-save");
  private static final Need IP6TABLES = new Need("ip6tables-save");

  record Unseen(String what, Optional<Span> sign, Optional<Need> need) implements UnseenRules {
    static Unseen outsideModel(ForeignDatapath other) {
      return new Unseen(
          other.kind() + ", which is outside the model",
          Optional.of(other.span()),
          Optional.empty());
    }

    static Unseen notShown(String rules, Optional<Span> sign, Need need) {
      return new Unseen(rules + ", which '" + need + "' would show", sign, Optional.of(need));
    }

    @Override
    public String describe() {
      return "not evaluated: " + what;
    }
  }

  private final Place place;
  private final List<Ruleset> iptables;
  private final List<NftRuleset> nftables;
  private final PacketTracer tracer;
  private final Map<IpFamily, Boolean> natShown = new ConcurrentHashMap<>();
  private final Map<IpFamily, List<UnseenRules>> unseen = new ConcurrentHashMap<>();

  Firewalls(Place place) {
    this.place = place;
    iptables = areListed(place) ? LoadedRules.at(place) : wholeFiles(place);
    nftables =
        LoadedNftables.at(place).isEmpty() ? NftablesFile.at(place) : LoadedNftables.at(place);
    tracer = PacketTracer.of(iptables).withNftables(nftables).assumingUnseenTablesAreEmpty();
  }

  /** Tells whether a command has listed rules at a place, even if it found none. */
  static boolean areListed(Place place) {
    return !LoadedRules.at(place).isEmpty() || !LoadedNftables.at(place).isEmpty();
  }

  static boolean areShown(Place place) {
    return areListed(place) || !NftablesFile.at(place).isEmpty() || !wholeFiles(place).isEmpty();
  }

  /** A file stands in for a dump if it loads whole. Those of ufw are only parts of its rules. */
  private static List<Ruleset> wholeFiles(Place place) {
    return WHOLE_FILES.at(
        place,
        () ->
            place.all(RulesFile.class).stream()
                .map(RulesFile::ruleset)
                .filter(file -> file.tables().stream().allMatch(Firewalls::loadsAlone))
                .toList());
  }

  private static boolean loadsAlone(Table table) {
    return table.commit().isPresent()
        && table.chains().stream().noneMatch(chain -> chain.name().startsWith("ufw"));
  }

  List<Ruleset> iptables() {
    return iptables;
  }

  List<NftRuleset> nftables() {
    return nftables;
  }

  /** The tracers that are made from this one share what it has read of the rules. */
  PacketTracer tracer() {
    return tracer;
  }

  /** Returns the assumption that a file is loaded, if one stands in for a listing. */
  Optional<Assumption> fileLoaded() {
    if (!nftables.isEmpty() && LoadedNftables.at(place).isEmpty()) {
      return Optional.of(Assumption.NFTABLES_FILE_LOADED);
    }
    return iptables.isEmpty() || areListed(place)
        ? Optional.empty()
        : Optional.of(Assumption.RULES_FILE_LOADED);
  }

  /** Tells whether iptables shows its whole nat table, or nft all its tables. */
  boolean showNat(IpFamily family) {
    return natShown.computeIfAbsent(family, this::findNat);
  }

  private boolean findNat(IpFamily family) {
    boolean listed = of(family).anyMatch(rules -> rules.table(TableKind.NAT).isPresent());
    if (listed && !showAllNftables()) {
      return tracer.withNftables(List.of()).showsTranslation(family);
    }
    return showAllNftables() && tracer.showsTranslation(family);
  }

  private boolean showAllNftables() {
    return Iterables.any(LoadedNftables.at(place), NftRuleset::showsAllTables);
  }

  /** Tells whether the rules that are shown leave room for nat rules that are not. */
  boolean mayHideNat(IpFamily family) {
    return !showNat(family)
        && (iptables.stream()
                .anyMatch(shown -> !shown.showsAllTables() || shown.legacyWarning().isPresent())
            || nftables.stream().anyMatch(shown -> !shown.showsAllTables()));
  }

  /** Returns the firewalls that a packet of a family may meet here, and that are not shown. */
  List<UnseenRules> unseen(IpFamily family) {
    return unseen.computeIfAbsent(family, this::findUnseen);
  }

  private List<UnseenRules> findUnseen(IpFamily family) {
    List<UnseenRules> unseen = new ArrayList<>();
    if (of(family).noneMatch(Ruleset::showsAllTables)) {
      String rules = of(family).findAny().isEmpty() ? "iptables rules" : "other iptables tables";
      unseen.add(
          Unseen.notShown(rules, Optional.empty(), family == IpFamily.IPV4 ? IPTABLES : IP6TABLES));
    }
    if (hiddenLegacy().isPresent()) {
      unseen.add(Unseen.notShown("the legacy iptables tables", hiddenLegacy(), LEGACY));
    }
    if (!showAllNftables()) {
      String rules = nftables.isEmpty() ? "native nftables rules" : "other nftables tables";
      unseen.add(Unseen.notShown(rules, unlistedNftTable(), LoadedNftables.COMMAND));
    }
    return List.copyOf(unseen);
  }

  /** Returns the line that names a native table whose rules are not shown. */
  Optional<Span> unlistedNftTable() {
    for (ForeignDatapath other : place.all(ForeignDatapath.class)) {
      if (other.kind() == ForeignDatapath.Kind.NFTABLES) {
        return Optional.of(other.span());
      }
    }
    return Optional.empty();
  }

  /** Returns the warning that there are legacy tables, unless those are shown. */
  private Optional<Span> hiddenLegacy() {
    if (iptables.stream().anyMatch(rules -> rules.backend().equals(Optional.of(Backend.LEGACY)))) {
      return Optional.empty();
    }
    return iptables.stream().flatMap(rules -> rules.legacyWarning().stream()).findFirst();
  }

  private Stream<Ruleset> of(IpFamily family) {
    return iptables.stream().filter(rules -> rules.family().orElse(family) == family);
  }
}
