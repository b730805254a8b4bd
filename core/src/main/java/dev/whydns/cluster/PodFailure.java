package dev.whydns.cluster;

import dev.whydns.source.FilePath;
import dev.whydns.source.Span;
import dev.whydns.symptom.Symptom;

/** What the kubelet or the container runtime says when it cannot set a pod up as asked. */
public abstract class PodFailure implements Symptom {
  private final String description;
  private final Span span;

  private PodFailure(String description, Span span) {
    this.description = description;
    this.span = span;
  }

  @Override
  public final Span span() {
    return span;
  }

  @Override
  public final boolean isFailure() {
    return true;
  }

  @Override
  public final String describe() {
    return description;
  }

  /** The runtime was not permitted to start the container's program. */
  public static final class ExecDenied extends PodFailure {
    public ExecDenied(Span span) {
      super("the container's program is not permitted to start", span);
    }
  }

  /** The kernel refused to run CoreDNS's own program. */
  public static final class CoreDnsRefused extends PodFailure {
    public CoreDnsRefused(Span span) {
      super("CoreDNS is not permitted to run", span);
    }
  }

  /** The kubelet could not open the file that its resolvConf names. */
  public static final class ResolvConfNotFound extends PodFailure {
    private final FilePath path;

    public ResolvConfNotFound(FilePath path, Span span) {
      super("the kubelet cannot open " + path, span);
      this.path = path;
    }

    public FilePath path() {
      return path;
    }
  }

  /** The kubelet has no clusterDNS, and gave a ClusterFirst pod the node's resolver. */
  public static final class NoClusterDns extends PodFailure {
    public NoClusterDns(Span span) {
      super("the kubelet has no cluster DNS address", span);
    }
  }
}
