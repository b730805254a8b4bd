package dev.whydns.conformance.forwarder;

import com.google.common.io.BaseEncoding;
import dev.whydns.conformance.Responder;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.xbill.DNS.DClass;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.DNSSEC;
import org.xbill.DNS.DSRecord;
import org.xbill.DNS.Message;
import org.xbill.DNS.NSECRecord;
import org.xbill.DNS.Name;
import org.xbill.DNS.RRset;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.SOARecord;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** A signed root zone with two unsigned domains, arpa and org, which denies all others. */
final class SignedRoot {
  private static final int TTL = 60;
  private static final Name ARPA = Name.fromConstantString("arpa.");
  private static final Name ORG = Name.fromConstantString("org.");

  private final KeyPair pair;
  private final DNSKEYRecord key;
  private final List<Record> keys;
  private final List<Record> soa;
  private final Map<Name, List<Record>> gaps = new HashMap<>();

  SignedRoot() throws GeneralSecurityException, DNSSEC.DNSSECException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256);
    pair = generator.generateKeyPair();
    key =
        new DNSKEYRecord(
            Name.root, DClass.IN, TTL, 257, 3, DNSSEC.Algorithm.ECDSAP256SHA256, pair.getPublic());
    keys = signed(key);
    soa =
        signed(
            new SOARecord(Name.root, DClass.IN, TTL, Name.root, Name.root, 1, TTL, TTL, TTL, TTL));
    addGap(Name.root, ARPA, Type.NS, Type.SOA, Type.RRSIG, Type.NSEC, Type.DNSKEY);
    addGap(ARPA, ORG, Type.NS, Type.RRSIG, Type.NSEC);
    addGap(ORG, Name.root, Type.NS, Type.RRSIG, Type.NSEC);
  }

  int keyTag() {
    return key.getFootprint();
  }

  String digest() {
    return BaseEncoding.base16()
        .encode(new DSRecord(Name.root, DClass.IN, TTL, DNSSEC.Digest.SHA256, key).getDigest());
  }

  /** Returns a resolver that knows this root, and leaves the two domains to another. */
  Responder above(Responder domains) {
    return query -> {
      Name name = query.getQuestion().getName();
      int type = query.getQuestion().getType();
      boolean exists = gaps.containsKey(name);
      if ((name.subdomain(ARPA) || name.subdomain(ORG)) && !(exists && type == Type.DS)) {
        return domains.respond(query);
      }
      Message reply = Responder.reply(query, exists ? Rcode.NOERROR : Rcode.NXDOMAIN);
      if (exists && type == Type.DNSKEY) {
        keys.forEach(record -> reply.addRecord(record, Section.ANSWER));
        return Optional.of(reply);
      }
      Name before =
          gaps.keySet().stream()
              .filter(it -> it.compareTo(name) <= 0)
              .max(Name::compareTo)
              .orElseThrow();
      Stream.of(soa, gaps.get(before), exists ? List.<Record>of() : gaps.get(Name.root))
          .distinct()
          .flatMap(List::stream)
          .forEach(record -> reply.addRecord(record, Section.AUTHORITY));
      return Optional.of(reply);
    };
  }

  private void addGap(Name owner, Name next, int... types) throws DNSSEC.DNSSECException {
    gaps.put(owner, signed(new NSECRecord(owner, DClass.IN, TTL, next, types)));
  }

  private List<Record> signed(Record record) throws DNSSEC.DNSSECException {
    Instant now = Instant.now();
    Duration day = Duration.ofDays(1);
    return List.of(
        record,
        DNSSEC.sign(new RRset(record), key, pair.getPrivate(), now.minus(day), now.plus(day)));
  }
}
