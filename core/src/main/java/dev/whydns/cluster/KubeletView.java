package dev.whydns.cluster;

import dev.whydns.resolv.ResolvConf;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.source.FilePath;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;

/**
 * The settings in effect for one kubelet. Where its own are not shown, it is assumed to be like one
 * whose are.
 */
public interface KubeletView {
  /** The command that shows a kubelet's settings. */
  Need SETTINGS = Assumption.KUBELET_RESOLV_CONF.settledBy();

  /** Returns the addresses that it gives to pods; absent if it is known to have none. */
  Fact<List<Word>> clusterDns();

  /** Returns the cluster's domain; absent if it is known to have none. */
  Fact<Word> clusterDomain();

  /** Returns the resolvConf setting as written; absent if it is known to have its default. */
  Fact<Word> resolvConfSetting();

  /**
   * Returns the file that it reads for every pod. Empty if its own settings are not shown, or name
   * no file.
   */
  Optional<FilePath> resolvConfPath();

  /**
   * Tells whether systemd-resolved runs, if that file is one of its own. Absent for any other file.
   */
  Fact<Boolean> resolvConfWriterRuns();

  /** Returns the content of the file from which it takes the node's resolver settings. */
  Fact<ResolvConf> nodeResolvConf();

  Fact<Version> version();

  /** Returns the version of Docker on its node; absent if the node has another runtime. */
  Fact<Version> dockerVersion();

  /** Tells whether SELinux is enabled on its node, which it also is in permissive mode. */
  Fact<Boolean> selinux();
}
