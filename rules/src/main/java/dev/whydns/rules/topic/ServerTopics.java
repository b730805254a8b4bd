package dev.whydns.rules.topic;

import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.coredns.log.LogEntry;
import dev.whydns.forwarder.Forwarder;
import dev.whydns.machine.FailedUnit;
import dev.whydns.machine.Inode;
import dev.whydns.machine.SocketTable;
import dev.whydns.netconfig.LinkProfiles;
import dev.whydns.resolved.ResolvedConf;
import dev.whydns.resolved.state.ResolvedStatus;
import dev.whydns.source.FilePath;
import dev.whydns.symptom.BindFailure;

/** The inputs that the rules about DNS servers look at. */
public final class ServerTopics {
  public static final Topic RESOLVED_CONF = Topic.of(ResolvedConf.class);

  /** Any node may run systemd-resolved, and each of these says something about its servers. */
  public static final Topic RESOLVED =
      Topic.of(ResolvedConf.class, ResolvedStatus.class, Inode.class)
          .or(Topic.anyPlace(place -> !LinkProfiles.of(place).isEmpty()))
          .or(Topic.anyPlace(place -> place.file(FilePath.RESOLV_CONF).isAbsent()))
          .or(HostTopics.RESOLV_CONF)
          .or(HostTopics.SEEN_LOOKUPS);

  public static final Topic COREFILE = Topic.of(CoreDnsInstance.class);
  public static final Topic COREDNS_LOG = Topic.of(LogEntry.class);
  public static final Topic COREDNS = COREFILE.or(COREDNS_LOG);

  public static final Topic FORWARDER = Topic.of(Forwarder.class);
  public static final Topic PORTS =
      Topic.of(SocketTable.class, BindFailure.class, FailedUnit.class, Forwarder.class)
          .or(RESOLVED_CONF)
          .or(COREFILE);

  private ServerTopics() {}
}
