package dev.whydns.view.programs;

import com.google.common.collect.Streams;
import dev.whydns.machine.ProgramSettings;
import dev.whydns.machine.ProgramSettings.Owner;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import dev.whydns.text.Printable;
import dev.whydns.trace.Client;
import dev.whydns.view.PlaceView;
import java.util.List;
import java.util.Optional;

/** What stands between one place's programs and DNS: nscd, WSL, VPNs and nginx's resolver. */
public final class Intermediaries {
  private final PlaceView here;

  private Intermediaries(PlaceView here) {
    this.here = here;
  }

  public static Intermediaries at(PlaceView here) {
    return new Intermediaries(here);
  }

  /** Tells whether nscd runs and is not shown to leave hosts uncached. Only glibc asks it. */
  public boolean nscdMayCacheHosts() {
    return here.runs(Program.NSCD).is(true)
        && here.libc().equals(Client.GLIBC)
        && (ProgramSettings.at(here.place(), Owner.NSCD).isEmpty()
            || last(Owner.NSCD, "enable-cache").filter(it -> it.is("yes")).isPresent());
  }

  /** Returns for how many seconds nscd is set to keep denials, or else answers. */
  public Optional<Word> nscdLifetime(boolean ofDenials) {
    return last(Owner.NSCD, (ofDenials ? "negative" : "positive") + "-time-to-live");
  }

  /** Returns the addresses that the C library gets for a name when it is told to pass nscd by. */
  public Fact<List<IpAddress>> pastNscd(String name) {
    for (ProgramSettings lookup : ProgramSettings.at(here.place(), Owner.PAST_NSCD)) {
      if (lookup.instance().equals(name)) {
        return Fact.known(
            lookup.values("answer").stream()
                .flatMap(word -> IpAddress.parse(word.text()).stream())
                .toList(),
            Origin.observed(new Evidence(lookup.span(), "this lookup passes nscd by")));
      }
    }
    return Fact.unknown(new Need("getent -s dns ahosts " + Printable.shellWord(name)));
  }

  /** Returns the value of {@code generateResolvConf} that WSL reads. */
  public Optional<Word> wslGeneratesResolvConf() {
    return last(Owner.WSL, "network.generateresolvconf");
  }

  /** Returns a value of {@code generateResolvConf} outside {@code [network]}, which WSL ignores. */
  public Optional<Word> misplacedWslSetting() {
    return ProgramSettings.at(here.place(), Owner.WSL).stream()
        .flatMap(settings -> settings.entries().stream())
        .filter(entry -> entry.key().matches("(?!network\\.).*\\.generateresolvconf"))
        .map(ProgramSettings.Entry::value)
        .findFirst();
  }

  /** Returns the servers of nginx's resolver directives that are given as addresses. */
  public List<Located<Endpoint>> nginxResolvers() {
    return ProgramSettings.values(here.place(), Owner.NGINX, "resolver").stream()
        .flatMap(word -> Endpoint.parse(word.text(), Endpoint.DNS_PORT).map(word::holding).stream())
        .toList();
  }

  /** Returns the VPNs that are shown to be down, though resolv.conf has their nameserver. */
  public List<StoppedVpn> stoppedVpns() {
    return StoppedVpn.at(here);
  }

  private Optional<Word> last(Owner owner, String key) {
    return Streams.findLast(ProgramSettings.values(here.place(), owner, key).stream());
  }
}
