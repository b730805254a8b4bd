package dev.whydns.simulation.client;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.whydns.machine.Libc;
import dev.whydns.simulation.Resolution;
import dev.whydns.simulation.Walk;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Version;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Where a lookup starts: the resolver inside the program that asks. */
public final class Clients {
  private static final Map<Client, Function<Call, Result>> RESOLVERS =
      ImmutableMap.<Client, Function<Call, Result>>builder()
          .put(Client.GLIBC, Clients::glibc)
          .put(Client.MUSL, Clients::musl)
          .put(Client.GO, call -> GoStub.resolve(call, false))
          .put(Client.GO_CGO, call -> GoStub.resolve(call, true))
          .put(Client.JDK, call -> new Jdk(call).resolve())
          .put(Client.NETTY, NettyStub::resolve)
          .put(Client.DNSJAVA, DnsjavaStub::resolve)
          .put(Client.DIG, BindTool::dig)
          .put(Client.NSLOOKUP, BindTool::nslookup)
          .put(Client.C_ARES, CAresStub::resolve)
          .put(Client.NODE, CAresStub::resolveForNode)
          .put(Client.NGINX, NginxResolver::resolve)
          .buildOrThrow();

  private Clients() {}

  /** Follows a lookup from a place, and notes its steps in the walk. */
  public static Resolution resolve(Client client, Lookup lookup, Place place, Walk walk) {
    Call call = new Call(lookup, place, walk);
    return call.finish(requireNonNull(RESOLVERS.get(client)).apply(call));
  }

  private static Result glibc(Call call) {
    return libc(call, Libc.glibcVersion(call.place()).map(version -> new Libc(false, version)));
  }

  private static Result musl(Call call) {
    Optional<Version> version = Libc.of(call.place()).value().filter(Libc::musl).map(Libc::version);
    return new MuslStub(call, version.orElse(Libc.CURRENT_MUSL)).resolve();
  }

  static Result libc(Call call, Fact<Libc> fact) {
    Libc libc = call.walk().use(fact).orElseThrow();
    if (libc.musl()) {
      return new MuslStub(call, libc.version()).resolve();
    }
    return call.isForHost()
        ? new Nsswitch(call, libc.version()).resolve()
        : GlibcStub.resolve(call, libc.version()).result();
  }
}
