package dev.whydns.cluster;

import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import java.util.Optional;

/** NetworkPolicies leave a pod no way to any of its nameservers, or may. */
public interface PolicyCutOff {
  /** Returns the pod. Empty stands for whichever pods the policy selects, when none is shown. */
  Optional<Place> pod();

  /** Returns the pod's first nameserver, if it is shown. */
  Optional<Located<IpAddress>> nameserver();

  /** Tells whether that nameserver is the cluster's DNS service. */
  boolean asksClusterDns();

  /** Returns what stops the queries to that nameserver. */
  PolicyVerdict verdict();
}
