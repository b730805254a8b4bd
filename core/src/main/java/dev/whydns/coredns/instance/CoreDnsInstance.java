package dev.whydns.coredns.instance;

import dev.whydns.coredns.Corefile;
import dev.whydns.net.Endpoint;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Observation;
import dev.whydns.source.FilePath;
import dev.whydns.source.Version;
import java.util.List;

/**
 * A CoreDNS process at a place.
 *
 * @param defaultPort the port of a plain key that names none
 */
public record CoreDnsInstance(
    Corefile corefile, Fact<Version> version, Build build, int defaultPort) implements Observation {
  /** The release that is assumed where the input shows none. */
  public static final Version CURRENT = new Version(1, 15, 0);

  public static final FilePath USUAL_COREFILE = FilePath.of("/etc/coredns/Corefile");

  /** Which plugins were compiled in. */
  public enum Build {
    STOCK,
    /** NodeLocal DNSCache, which has a subset of the stock plugins. */
    NODE_LOCAL,
    UNKNOWN
  }

  /** Returns an instance of which only the Corefile is known. */
  public static CoreDnsInstance of(Corefile corefile) {
    return new CoreDnsInstance(
        corefile,
        Fact.assumed(CURRENT, Assumption.CURRENT_COREDNS),
        Build.UNKNOWN,
        Endpoint.DNS_PORT);
  }

  /** Returns the known or assumed release. */
  public Version release() {
    return version.value().orElse(CURRENT);
  }

  /** Tells whether only the imports of a managed Corefile were supplied, and not that file. */
  public boolean isOnlyCustom() {
    return corefile.wantedFiles().contains(USUAL_COREFILE);
  }

  @Override
  public Object subject() {
    return List.of(CoreDnsInstance.class, corefile.source());
  }
}
