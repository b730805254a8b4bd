package dev.whydns.simulation.forwarder;

import dev.whydns.forwarder.ForwardZone;
import dev.whydns.forwarder.Forwarder;
import dev.whydns.forwarder.LocalZone;
import dev.whydns.forwarder.LocalZone.Content;
import dev.whydns.forwarder.LocalZone.Response;
import dev.whydns.forwarder.NameGroup;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Zone;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.view.step.Withheld;
import dev.whydns.zone.DnsRecord;
import dev.whydns.zone.ZoneFile;
import java.util.List;
import java.util.Optional;

/** What a forwarder says from its own records and its local zones. */
final class LocalAnswers {
  private final Visit visit;
  private final Forwarder settings;
  private final HeldRecords held;

  LocalAnswers(Visit visit) {
    this.visit = visit;
    this.settings = visit.settings();
    this.held = new HeldRecords(visit.server());
  }

  /** Returns the reply, or nothing if the query goes on. dnsmasq's records outrank its zones. */
  Optional<Reply> answer(Question question) {
    if (settings.software().isProxy() && holds(question)) {
      return give(held.at(question.name()), question);
    }
    for (LocalZone zone :
        NameGroup.fitting(question.name(), settings.localZones(), LocalZone::names)) {
      if (zone.content() instanceof Content.File content) {
        return Optional.of(fromFile(content.file(), zone, question));
      }
      List<Located<DnsRecord>> records =
          zone.content() instanceof Content.Everywhere all
              ? all.records()
              : held.at(question.name());
      Optional<Reply> answer = give(records, question);
      Response response = records.isEmpty() ? zone.otherNames() : zone.otherTypes();
      if (answer.isPresent() || response != Response.WIDER_ZONE) {
        return answer.or(() -> respond(response, zone, question));
      }
    }
    return Optional.empty();
  }

  boolean holds(Question question) {
    return !wanted(held.at(question.name()), question).isEmpty();
  }

  /** Tells whether a name has any record here, or names below it have. */
  boolean exists(DomainName name) {
    return held.hasNamesIn(name)
        || (settings.software().isProxy()
            && settings.localZones().stream()
                .anyMatch(
                    zone ->
                        zone.content() instanceof Content.Everywhere
                            && zone.names().matches(name)));
  }

  /** Denies a name that a setting keeps from being forwarded. */
  Reply deny(Question question, Span setting) {
    noteKept(question, setting, false);
    return Reply.of(exists(question.name()) ? Reply.Kind.NOERROR : Reply.Kind.NXDOMAIN);
  }

  private Optional<Reply> respond(Response response, LocalZone zone, Question question) {
    if (response == Response.FORWARDED) {
      return Optional.empty();
    }
    noteKept(question, zone.span(), zone.builtIn());
    boolean exists = zone.content() instanceof Content.OwnRecords && exists(question.name());
    return Optional.of(
        Reply.of(
            switch (response) {
              case REFUSED -> Reply.Kind.REFUSED;
              case SILENCE -> Reply.Kind.SILENCE;
              case NXDOMAIN -> exists ? Reply.Kind.NOERROR : Reply.Kind.NXDOMAIN;
              default -> Reply.Kind.NOERROR;
            }));
  }

  private Reply fromFile(ZoneFile file, LocalZone zone, Question question) {
    Reply reply = new Zone(Located.values(file.records())).answer(question);
    if (reply.records().isEmpty()) {
      noteKept(question, zone.span(), false);
    } else {
      visit.note("is the authority for the name", zone.span(), "this zone gives the answer");
    }
    return reply;
  }

  private void noteKept(Question question, Span setting, boolean builtIn) {
    DomainName name = question.name();
    if (!held.at(name).isEmpty()) {
      visit.note(
          "holds the name, without a record of this type", setting, "so it is not forwarded");
      return;
    }
    Optional<ForwardZone> passedOver =
        NameGroup.fitting(name, settings.forwardZones(), ForwardZone::names).stream()
            .limit(1)
            .filter(
                zone -> builtIn && !zone.names().equals(NameGroup.ALL) && !zone.servers().isEmpty())
            .findFirst();
    if (passedOver.isPresent()) {
      visit.withhold(
          Withheld.Cause.SHADOWED,
          name,
          Optional.empty(),
          "never forwards "
              + passedOver.get().names().text()
              + ", because it serves those names from a built-in empty zone",
          new Evidence(passedOver.get().span(), "this zone's servers are not asked"));
      return;
    }
    visit.withhold(
        Withheld.Cause.LOCAL_ZONE,
        name,
        Optional.empty(),
        "does not forward the name "
            + name
            + (builtIn ? ", which is in a built-in empty zone" : ", and has no record for it"),
        new Evidence(
            setting,
            builtIn
                ? "nothing here turns that zone off"
                : "this keeps the name from being forwarded"));
  }

  private Optional<Reply> give(List<Located<DnsRecord>> records, Question question) {
    List<Located<DnsRecord>> wanted = wanted(records, question);
    if (wanted.isEmpty()) {
      return Optional.empty();
    }
    List<DnsRecord> answer =
        wanted.stream().map(it -> it.value().withOwner(question.name())).distinct().toList();
    Optional<Span> picking = settings.held().pickedByClient();
    if (picking.isPresent() && answer.size() > 1 && question.type().equals(RecordType.A)) {
      return Optional.of(
          visit.undecided(
              "which address it gives depends on the client", Optional.empty(), picking.get()));
    }
    visit.note("holds the name itself", wanted.get(0).span(), "this gives the answer");
    return Optional.of(Reply.answer(answer));
  }

  private static List<Located<DnsRecord>> wanted(
      List<Located<DnsRecord>> records, Question question) {
    return records.stream()
        .filter(
            it ->
                it.value().type().equals(question.type())
                    || it.value().type().equals(RecordType.CNAME))
        .toList();
  }
}
