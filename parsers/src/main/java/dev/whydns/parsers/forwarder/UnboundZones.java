package dev.whydns.parsers.forwarder;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import dev.whydns.forwarder.HeldNames;
import dev.whydns.forwarder.LocalZone;
import dev.whydns.forwarder.LocalZone.Response;
import dev.whydns.forwarder.NameGroup;
import dev.whydns.forwarder.ReverseZones;
import dev.whydns.forwarder.ServerConf.Statement;
import dev.whydns.forwarder.Unmodelled;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.zone.DnsRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The local zones and the local data of unbound, those that are built in among them. */
final class UnboundZones {
  private static final DomainName LOCALHOST = DomainName.of("localhost");
  private static final List<DomainName> SPECIAL =
      Stream.concat(
              Stream.of("home.arpa", "onion", "test", "invalid").map(DomainName::of),
              ReverseZones.of("127.0.0.0/8 ::1/128").stream())
          .toList();

  /** A record on one line: its name, perhaps a time to live and a class, its type, its data. */
  private static final Pattern RECORD =
      Pattern.compile(
          "\\s*+(\\S++)(?:\\s++(?:\\d\\w*+|in)(?=\\s)){0,2}+\\s++(\\w++)\\s++(\\S++).*");

  private final ListMultimap<String, Statement> server;
  private final Span configuration;
  private final List<Unmodelled> unmodelled;
  private final List<Located<DnsRecord>> records = new ArrayList<>();

  UnboundZones(
      ListMultimap<String, Statement> server, Span configuration, List<Unmodelled> unmodelled) {
    this.server = server;
    this.configuration = configuration;
    this.unmodelled = unmodelled;
    server.get("local-data").forEach(data -> add(record(data.word(1)), data));
    server.get("local-data-ptr").forEach(data -> add(pointer(data.word(1)), data));
  }

  List<Located<DnsRecord>> records() {
    return records;
  }

  /** Returns the zones, and adds the records of those that are built in. */
  List<LocalZone> zones(boolean unblocksLan) {
    ListMultimap<DomainName, Located<DnsRecord>> data = HeldNames.byOwner(records);
    List<LocalZone> zones = new ArrayList<>();
    Set<DomainName> declared = new HashSet<>();
    for (Statement setting : server.get("local-zone")) {
      DomainName apex = DomainName.of(setting.word(1));
      if (declared.add(apex) && !setting.word(2).equals("nodefault")) {
        if (setting.word(2).equals("always_null")) {
          // In spite of its name, it gives the local data first.
          zones.add(LocalZone.open(NameGroup.zone(apex), Response.WIDER_ZONE, setting.span()));
        }
        zone(NameGroup.zone(apex), setting, data.get(apex))
            .ifPresentOrElse(
                zones::add,
                () -> unmodelled.add(Unmodelled.in(NameGroup.zone(apex), setting.span())));
      }
    }
    if (!declared.contains(LOCALHOST)) {
      List<Located<DnsRecord>> loopback =
          everywhere(IpAddress.LOOPBACK, IpAddress.LOOPBACK_V6, configuration);
      zones.add(
          LocalZone.uniform(NameGroup.zone(LOCALHOST), loopback, Response.NO_DATA, configuration));
    }
    for (DomainName apex :
        Iterables.concat(SPECIAL, unblocksLan ? List.of() : ReverseZones.LOCALLY_SERVED)) {
      if (!declared.contains(apex)) {
        addBuiltIn(apex, zones);
      }
    }
    // Data outside every zone gets a transparent one.
    zones.add(transparent(NameGroup.ALL, configuration));
    return zones;
  }

  private void addBuiltIn(DomainName apex, List<LocalZone> zones) {
    zones.add(LocalZone.closed(NameGroup.zone(apex), configuration).asBuiltIn());
    records.add(new Located<>(DnsRecord.opaque(apex, new RecordType("SOA")), configuration));
    for (IpAddress own : List.of(IpAddress.LOOPBACK, IpAddress.LOOPBACK_V6)) {
      if (own.reverseName().isIn(apex)) {
        records.add(
            new Located<>(
                DnsRecord.of(own.reverseName(), RecordType.PTR, LOCALHOST), configuration));
      }
    }
  }

  private static Optional<LocalZone> zone(
      NameGroup names, Statement setting, List<Located<DnsRecord>> atApex) {
    Span span = setting.span();
    Function<Response, LocalZone> always = it -> LocalZone.uniform(names, List.of(), it, span);
    Function<Response, LocalZone> unlessHeld = it -> LocalZone.open(names, it, span);
    return Optional.ofNullable(
        switch (setting.word(2)) {
          case "static" -> LocalZone.closed(names, span);
          case "transparent", "inform" -> transparent(names, span);
          case "typetransparent" -> unlessHeld.apply(Response.FORWARDED);
          case "refuse" -> unlessHeld.apply(Response.REFUSED);
          case "deny", "inform_deny" -> unlessHeld.apply(Response.SILENCE);
          case "redirect", "inform_redirect" ->
              LocalZone.uniform(names, atApex, Response.NO_DATA, span);
          case "always_transparent" -> always.apply(Response.FORWARDED);
          case "always_refuse" -> always.apply(Response.REFUSED);
          case "always_nxdomain" -> always.apply(Response.NXDOMAIN);
          case "always_nodata" -> always.apply(Response.NO_DATA);
          case "always_deny" -> always.apply(Response.SILENCE);
          case "always_null" ->
              LocalZone.uniform(
                  names, everywhere(IpAddress.ANY, IpAddress.ANY_V6, span), Response.NO_DATA, span);
          default -> null;
        });
  }

  private static LocalZone transparent(NameGroup names, Span span) {
    return new LocalZone(
        names,
        new LocalZone.Content.OwnRecords(),
        Response.NO_DATA,
        Response.FORWARDED,
        span,
        false);
  }

  private static List<Located<DnsRecord>> everywhere(IpAddress v4, IpAddress v6, Span span) {
    return Stream.of(v4, v6)
        .map(it -> new Located<>(DnsRecord.of(DomainName.ROOT, it), span))
        .toList();
  }

  private void add(Optional<DnsRecord> record, Statement setting) {
    record.ifPresentOrElse(
        it -> records.add(new Located<>(it, setting.span())),
        () -> unmodelled.add(Unmodelled.everything(setting.span())));
  }

  private static Optional<DnsRecord> record(String text) {
    Matcher parts = RECORD.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    DomainName owner = DomainName.of(parts.group(1));
    RecordType type = new RecordType(parts.group(2));
    if (type.isAddress()) {
      return IpAddress.parse(parts.group(3)).map(address -> DnsRecord.of(owner, address));
    }
    return Optional.of(
        type.equals(RecordType.CNAME) || type.equals(RecordType.PTR)
            ? DnsRecord.of(owner, type, DomainName.of(parts.group(3)))
            : DnsRecord.opaque(owner, type));
  }

  private static Optional<DnsRecord> pointer(String text) {
    List<String> words = Splitter.on(CharMatcher.whitespace()).splitToList(text.strip());
    DomainName name = DomainName.of(words.get(words.size() - 1));
    return IpAddress.parse(words.get(0))
        .map(it -> DnsRecord.of(it.reverseName(), RecordType.PTR, name));
  }
}
