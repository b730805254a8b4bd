package dev.whydns.simulation.client;

import dev.whydns.machine.Activity;
import dev.whydns.machine.Release;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.nss.NssSource;
import dev.whydns.simulation.Note;
import dev.whydns.simulation.Walk;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.trace.Lookup;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** nss-mdns, which hands names of the local link to Avahi and steps aside for the rest. */
record Mdns(Call call, NssSource source, Version glibc) {
  static final DomainName LOCAL = DomainName.of("local");
  static final FilePath ALLOW_FILE = FilePath.of("/etc/mdns.allow");

  /** From this release it leaves long names, and a unicast {@code local} zone, to DNS. */
  private static final Version CAUTIOUS = Version.of("0.14");

  SourceResult resolve() {
    if (!servesFamily() || !call.reversed().map(this::takesAddress).orElseGet(this::takesName)) {
      call.note("does not take this lookup for multicast DNS");
      return SourceResult.UNAVAILABLE;
    }
    Fact<Boolean> avahi = Activity.of(call.place(), Program.AVAHI);
    if (avahi.is(false)) {
      call.note(new Note("Avahi is not running"), avahi.evidence());
      return SourceResult.UNAVAILABLE;
    }
    if (avahi.isUnknown()) {
      call.walk().assume(Assumption.AVAHI_RUNNING);
    }
    call.walk().assume(Assumption.NO_MDNS_PEER);
    call.note(
        new MdnsClaims(source, call.name()),
        new Evidence(source.span(), "this source takes the name for multicast DNS"));
    return SourceResult.NOT_FOUND;
  }

  private boolean isMinimal() {
    return source.name().text().endsWith("_minimal");
  }

  private boolean servesFamily() {
    List<RecordType> asked =
        call.reversed().map(address -> List.of(RecordType.holding(address))).orElse(call.types());
    String module = source.name().text();
    return (asked.contains(RecordType.A) && !module.contains("6"))
        || (asked.contains(RecordType.AAAA) && !module.contains("4"));
  }

  private boolean takesAddress(IpAddress address) {
    return !isMinimal() || address.isLinkLocal();
  }

  private boolean takesName() {
    Optional<Source> allowed = call.place().file(ALLOW_FILE).value().filter(file -> !isMinimal());
    if (allowed.isPresent()) {
      return allowed.get().lines().stream()
          .flatMap(line -> line.words().stream().limit(1))
          .map(Word::text)
          .anyMatch(
              word ->
                  word.equals("*")
                      || (!word.startsWith("#")
                          && call.name()
                              .parent()
                              .isIn(DomainName.of(word.substring(word.startsWith(".") ? 1 : 0)))));
    }
    if (!call.name().parent().isIn(LOCAL)) {
      return false;
    }
    Fact<Version> release =
        Release.versionOr(call.place(), Program.NSS_MDNS, CAUTIOUS, Assumption.CURRENT_NSS_MDNS);
    if (!release.value().orElseThrow().isAtLeast(CAUTIOUS)) {
      return true;
    }
    if (call.name().labelCount() == 2 && !dnsHasLocalZone()) {
      return true;
    }
    call.walk().use(release);
    call.note(
        call.name().labelCount() == 2
            ? "DNS has a zone called local"
            : call.name() + " has more than two labels");
    return false;
  }

  /** Asks for the SOA record of {@code local}, unless the reply is past predicting. */
  private boolean dnsHasLocalZone() {
    Lookup probe = Lookup.of(LOCAL.absolute()).ofType(new RecordType("SOA"));
    Function<Call, Result> ask = further -> GlibcStub.resolve(further, glibc).result();
    Call trial = new Call(call.lookup(), call.place(), new Walk(call.walk().model()));
    return !trial.follow(probe, ask).isUnknown() && call.follow(probe, ask).isAnswer();
  }
}
