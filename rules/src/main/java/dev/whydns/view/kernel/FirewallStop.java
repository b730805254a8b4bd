package dev.whydns.view.kernel;

import dev.whydns.netfilter.Hook;
import dev.whydns.netfilter.TableKind;
import dev.whydns.nftables.NftTable;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/** The rule or policy at which a firewall stops a packet. */
public interface FirewallStop {
  Span line();

  Hook hook();

  /** Returns the iptables table that holds the line, or that stands where its chain does. */
  TableKind table();

  /** Returns the table that holds the line, unless it belongs to iptables. */
  Optional<NftTable> nftTable();

  /** Returns the name of the built-in or base chain by which the packet entered the table. */
  String baseChain();

  /** Returns the chain that holds the line, after those that the packet entered before it. */
  List<String> chains();

  boolean isPolicy();

  /** Tells whether the sender is told, and not left to time out. */
  boolean rejects();

  /** Tells whether the packet is on its way back to the client. */
  boolean isReply();

  /** Tells whether the rule singles out port 53. */
  boolean namesDnsPort();
}
