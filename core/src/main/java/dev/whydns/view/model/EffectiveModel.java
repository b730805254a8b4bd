package dev.whydns.view.model;

import dev.whydns.hosts.HostsFile;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.FilePath;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Trace;
import dev.whydns.view.server.Server;
import java.util.List;
import java.util.Optional;

/** The answers that only the layers can give. The view hands them on to rules. */
public interface EffectiveModel {
  Snapshot snapshot();

  Trace trace(Lookup lookup);

  /** Follows a lookup once for each way in which servers can fail it, to bring out fail-over. */
  List<Trace> everyWay(Lookup lookup);

  /** Returns the lookups that are worth following. */
  List<Lookup> plan();

  Fact<ResolvConf> resolvConf(Place place, FilePath path);

  Fact<HostsFile> hostsFile(Place place);

  Optional<Place> hostOf(Place sender, IpAddress address);

  List<Server> servers(Place place);

  Fact<Boolean> isListening(Place place, Endpoint local);
}
