package dev.whydns.simulation.datapath;

import dev.whydns.net.Endpoint;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.view.kernel.Sender;

/**
 * A query that is to cross a kernel.
 *
 * @param toService whether the address that is asked is a service's
 * @param toOwnAddress whether the kernel takes that address for its own
 */
record Passing(
    ModelledKernel kernel,
    Sender sender,
    Endpoint asked,
    boolean tcp,
    boolean toService,
    boolean toOwnAddress) {
  IpFamily family() {
    return IpFamily.of(asked.address());
  }
}
