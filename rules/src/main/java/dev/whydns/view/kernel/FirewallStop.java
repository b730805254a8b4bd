package dev.whydns.view.kernel;

import dev.whydns.netfilter.Hook;
import dev.whydns.netfilter.TableKind;
import dev.whydns.source.Span;

/** The rule or policy at which a firewall stops a packet. */
public interface FirewallStop {
  Span line();

  Hook hook();

  /** Returns the iptables table that holds the line, or that stands where its chain does. */
  TableKind table();

  boolean isPolicy();

  /** Tells whether the sender is told, and not left to time out. */
  boolean rejects();

  /** Tells whether the packet is on its way back to the client. */
  boolean isReply();

  /** Tells whether the rule singles out port 53. */
  boolean namesDnsPort();
}
