package dev.whydns.view.coredns;

import dev.whydns.coredns.ServerKey;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import java.util.Optional;

/** Two claims to one zone on one address, for which CoreDNS refuses to start. */
public interface ZoneClash {
  ServerKey first();

  ServerKey second();

  DomainName zone();

  int port();

  /** Returns the address that the block binds twice, if that makes one key clash with itself. */
  Optional<Located<IpAddress>> rebound();

  /** Returns the text to blame. */
  Evidence evidence();
}
