package dev.whydns.view.kernel;

import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.Ruleset;
import dev.whydns.nftables.NftRuleset;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/** The firewall, links and routes of one network namespace. */
public interface Kernel {
  Place place();

  /** Returns the iptables rules in effect, oldest first. A rules file stands in for a dump. */
  List<Ruleset> iptables();

  /** Returns the nftables rules in effect, oldest first. A file stands in for a listing. */
  List<NftRuleset> nftables();

  /** Tells whether a command listed the rules of the running kernel, even if it found none. */
  boolean isListed();

  /** Tells whether every rule that could translate an address is shown. */
  boolean showsTranslation(IpFamily family);

  /** Returns the addresses at which others can reach it, as far as they are shown. */
  List<IpAddress> addresses();

  /** Returns the bridge that a range of pods, containers or virtual machines is shown to be on. */
  Optional<Bridge> bridgeOf(Cidr range);

  Fact<Boolean> forwards(IpFamily family);

  /** Returns the line of a sysctl file that turns forwarding off at boot. */
  Optional<Span> forwardingOffAtBoot(IpFamily family);

  /** Tells whether bridged packets pass the firewall. */
  Fact<Boolean> filtersBridges(IpFamily family);

  /** Tells whether a place is a pod or container whose packets may enter this kernel. */
  boolean mayCarry(Place guest);

  /** Returns the overlay device that leaves its checksums to the hardware, if there is one. */
  Optional<Located<String>> offloadingOverlay();

  ServiceProxy services();

  /** Follows a query over UDP, and its reply, through every firewall here, whatever its syntax. */
  Transit follow(Sender sender, Endpoint server);

  /** Follows a query over UDP to the kernel's own IPv4 address, even if none is shown. */
  Transit followToItself(Sender sender, int port);
}
