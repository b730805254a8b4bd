package dev.whydns.simulation.host;

import dev.whydns.machine.Activity;
import dev.whydns.machine.Libc;
import dev.whydns.nss.NssAction;
import dev.whydns.nss.NssChain;
import dev.whydns.nss.NssSource;
import dev.whydns.nss.NssStatus;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.text.Prose;
import dev.whydns.text.StrayCharacters;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How far an ordinary outside name gets along the hosts line of a place.
 *
 * @param via the first source that sends it to DNS, or that may, being unknown
 * @param stopper the source whose action ends the lookup before that
 * @param resolved whether systemd-resolved runs, where that took a source out of play
 */
public record DnsReach(
    NssChain chain,
    Optional<NssSource> via,
    Optional<NssSource> stopper,
    Optional<Fact<Boolean>> resolved) {
  private static final List<NssStatus> DENIES = List.of(NssStatus.NOTFOUND);
  private static final List<NssStatus> STEPS_ASIDE = List.of(NssStatus.UNAVAIL);
  private static final List<NssStatus> EITHER = List.of(NssStatus.NOTFOUND, NssStatus.UNAVAIL);

  /** What each module that does not speak DNS can report for such a name. */
  private static final Map<Pattern, List<NssStatus>> REPORTS =
      Map.of(
          Pattern.compile("files|myhostname|mymachines"), DENIES,
          Pattern.compile("mdns[46]?(?:_minimal)?|#.*"), STEPS_ASIDE,
          Pattern.compile(
                  "nis|nisplus|wins|winbind|ldap|sss|db|cache|libvirt(?:_guest)?|docker|altfiles|usrfiles|gw_name|compat|systemd"),
              EITHER);

  /**
   * Follows the hosts line, unless the place uses musl, which has none, or the line is not known.
   */
  public static Optional<DnsReach> at(Place place) {
    return chainAt(place).map(chain -> follow(chain, Activity.of(place, Program.RESOLVED)));
  }

  /** Returns the sources that the C library of a place is known to consult. */
  public static Optional<NssChain> chainAt(Place place) {
    return Libc.hostsChain(place);
  }

  /**
   * Tells whether programs that use the C library send such a name to the servers of resolv.conf
   * first.
   */
  public static boolean usesResolvConf(Place place) {
    return at(place)
        .map(reach -> reach.via.filter(source -> source.is("dns")).isPresent())
        .orElse(true);
  }

  private static DnsReach follow(NssChain chain, Fact<Boolean> resolvedRuns) {
    Optional<Fact<Boolean>> resolved = Optional.empty();
    for (NssSource source : chain.sources()) {
      boolean stopped = source.is("resolve") && resolvedRuns.is(false);
      resolved = stopped ? Optional.of(resolvedRuns) : resolved;
      List<NssStatus> reports = stopped ? STEPS_ASIDE : reports(source.name().text());
      if (reports.isEmpty()) {
        return new DnsReach(chain, Optional.of(source), Optional.empty(), resolved);
      }
      if (reports.stream().allMatch(status -> source.actionOn(status) == NssAction.RETURN)) {
        return new DnsReach(chain, Optional.empty(), Optional.of(source), resolved);
      }
    }
    return new DnsReach(chain, Optional.empty(), Optional.empty(), resolved);
  }

  private static List<NssStatus> reports(String module) {
    return REPORTS.entrySet().stream()
        .filter(row -> row.getKey().matcher(module).matches())
        .map(Map.Entry::getValue)
        .findFirst()
        .orElseGet(() -> isMistyped(module) ? STEPS_ASIDE : List.of());
  }

  /** Tells a slip of the pen from a module that whydns does not know, such as dns4. */
  public static boolean isMistyped(String module) {
    List<String> usual = List.of("dns", "resolve", "files");
    return !usual.contains(module)
        && !module.matches("dns[46]")
        && (Prose.nearest(module, usual).isPresent()
            || module.contains(",")
            || module.matches("dsn|nds")
            || StrayCharacters.in(module).isPresent());
  }
}
