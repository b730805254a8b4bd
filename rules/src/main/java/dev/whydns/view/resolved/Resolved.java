package dev.whydns.view.resolved;

import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.RecordType;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.resolved.ResolvedConf;
import dev.whydns.resolved.ResolvedSettings;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.view.server.Server;
import dev.whydns.view.server.Upstream;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The systemd-resolved of one place. It is assumed to run unless the input says otherwise. */
public interface Resolved extends Server {
  String NAME = "systemd-resolved";

  /** The command that shows its scopes. */
  Need STATUS = new Need("resolvectl status");

  FilePath MAIN_FILE = FilePath.of("/etc/systemd/resolved.conf");

  Fact<Boolean> running();

  /** Returns resolved.conf and its drop-ins by path, in effect or not. */
  Map<FilePath, ResolvedConf> files();

  ResolvedSettings settings();

  /** Returns what /etc/resolv.conf is to it, and the text that shows so. */
  Optional<Located<ResolvConfMode>> mode();

  default boolean isIn(ResolvConfMode wanted) {
    return mode().filter(known -> known.value() == wanted).isPresent();
  }

  /** Returns the global scope, with the fallback servers if they are in use, and then the links. */
  List<DnsScope> scopes();

  /** Tells whether {@link #scopes} has every link, with all its servers and domains. */
  Fact<Boolean> linksKnown();

  /** Tells whether the input shows its global settings, or the files that hold them. */
  boolean isGlobalShown();

  /** Tells whether the input shows its own account of its scopes, or a part of that. */
  boolean isStatusShown();

  /** Returns the fallback servers, unless they are those of the build and not shown. */
  Optional<List<ServerAddress>> fallbackServers();

  /** Returns the lines that could have given it a server, and give none. */
  List<Evidence> emptyServerLists();

  /** Returns the text by which a scope sends its queries only over TLS, if it does. */
  Optional<Span> strictTls(DnsScope scope);

  /** Returns the line on which somebody configured a server. */
  Optional<Evidence> originOf(Endpoint server);

  /** Returns a server of a scope as it is asked, with the line that configured it first. */
  Upstream upstream(DnsScope scope, ServerAddress server);

  /** Returns where it sends a query that reaches its stub listener. */
  NameRoute route(DomainName name, RecordType type);
}
