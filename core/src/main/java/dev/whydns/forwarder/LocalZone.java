package dev.whydns.forwarder;

import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.zone.DnsRecord;
import dev.whydns.zone.ZoneFile;
import java.util.List;

/**
 * Names that a server deals with itself.
 *
 * @param otherTypes what a name gets that has records, but none of the type asked for
 * @param otherNames what a name without records gets
 * @param span the setting, or the server's configuration as a whole if the zone is built in
 */
public record LocalZone(
    NameGroup names,
    Content content,
    Response otherTypes,
    Response otherNames,
    Span span,
    boolean builtIn) {
  /** Where the records of a zone are. */
  public sealed interface Content {
    /** Those that the server holds by name. */
    record OwnRecords() implements Content {}

    /** The same ones for every name, whatever the server holds. */
    record Everywhere(List<Located<DnsRecord>> records) implements Content {}

    /** A zone of which the server is the authority. */
    record File(ZoneFile file) implements Content {}
  }

  /** What a query gets for which there is no record. */
  public enum Response {
    /** Whatever the next wider zone gives. */
    WIDER_ZONE,
    FORWARDED,
    NO_DATA,
    NXDOMAIN,
    REFUSED,
    SILENCE
  }

  /** Returns a zone with the server's own records, and one response where it has none. */
  public static LocalZone open(NameGroup names, Response otherwise, Span span) {
    return new LocalZone(names, new Content.OwnRecords(), otherwise, otherwise, span, false);
  }

  /** Returns a zone in which nothing exists but the server's own records. */
  public static LocalZone closed(NameGroup names, Span span) {
    return new LocalZone(
        names, new Content.OwnRecords(), Response.NO_DATA, Response.NXDOMAIN, span, false);
  }

  /** Returns a zone in which every name has the same records, if any. */
  public static LocalZone uniform(
      NameGroup names, List<Located<DnsRecord>> records, Response otherwise, Span span) {
    return new LocalZone(names, new Content.Everywhere(records), otherwise, otherwise, span, false);
  }

  public LocalZone asBuiltIn() {
    return new LocalZone(names, content, otherTypes, otherNames, span, true);
  }

  /** Tells whether some of its names never reach an upstream. */
  public boolean keepsNames() {
    return otherNames != Response.FORWARDED;
  }
}
