package dev.whydns.view.datapath;

import dev.whydns.kernel.BlockedPacket;
import dev.whydns.net.IpAddress;
import dev.whydns.source.Evidence;

/** A line of the kernel's log which says that the firewall stopped a query. */
public final class LoggedDrop {
  private final BlockedPacket packet;

  LoggedDrop(BlockedPacket packet) {
    this.packet = packet;
  }

  public IpAddress source() {
    return packet.source();
  }

  public IpAddress destination() {
    return packet.destination();
  }

  /** Tells whether the query was addressed to the machine itself. */
  public boolean isIncoming() {
    return packet.incoming();
  }

  public Evidence evidence() {
    return packet.evidence();
  }
}
