package dev.whydns.simulation.client;

import dev.whydns.machine.Libc;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.Note;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Step;
import dev.whydns.view.step.HostsMatch;
import dev.whydns.zone.DnsRecord;
import java.util.List;
import java.util.Optional;

/** {@code InetAddress}, which calls libc and then adds two rules of its own. */
record Jdk(Call call) {
  Result resolve() {
    Result result = Clients.libc(call, Libc.of(call.place()));
    if (result.outcome().isFailure() && call.text().equalsIgnoreCase("localhost")) {
      call.note("the JDK falls back to the loopback address");
      return Result.answered(List.of(DnsRecord.of(call.name(), IpAddress.LOOPBACK)));
    }
    Optional<DomainName> name =
        result.records().stream().flatMap(record -> record.target().stream()).findFirst();
    return call.reversed().isPresent() && name.isPresent() ? confirmed(name.get(), result) : result;
  }

  /** An address's name is believed only if it leads back to the address. */
  private Result confirmed(DomainName name, Result reverse) {
    Lookup back = Lookup.of(spelling(name));
    Result forward =
        call.walk()
            .within(
                call.place(),
                new Note("checks that " + name + " leads back to the address"),
                List.of(),
                () -> call.follow(back, further -> new Jdk(further).resolve()));
    if (forward.isUnknown()) {
      return forward;
    }
    return forward.records().stream().anyMatch(record -> record.address().equals(call.reversed()))
        ? reverse
        : Result.DENIED;
  }

  /** A name from the hosts file keeps its case and any final dot. */
  private String spelling(DomainName name) {
    return call.walk().steps().stream()
        .map(Step::decision)
        .filter(HostsMatch.class::isInstance)
        .map(match -> ((HostsMatch) match).entries().get(0).names().get(0).text())
        .filter(text -> DomainName.of(text).equals(name))
        .findFirst()
        .orElse(name.toString());
  }
}
