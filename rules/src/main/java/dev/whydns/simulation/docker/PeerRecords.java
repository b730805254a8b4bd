package dev.whydns.simulation.docker;

import dev.whydns.docker.ComposeService;
import dev.whydns.docker.DockerContainer;
import dev.whydns.docker.DockerContainer.Attachment;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Printable;
import dev.whydns.zone.DnsRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The records that an engine's DNS server has for the containers on the asker's networks. */
final class PeerRecords {
  private static final DomainName PODMAN_DOMAIN = DomainName.of("dns.podman");

  private record Member(Place place, Attachment on, Span span) {}

  private PeerRecords() {}

  /** Returns the server's own reply, or nothing if it passes the question on. */
  static Optional<Reply> answer(Place asker, Question question, Walk walk) {
    DomainName name = question.name();
    boolean underPodman = name.labelCount() > 2 && name.isIn(PODMAN_DOMAIN);
    DomainName bare =
        underPodman
            ? DomainName.of(String.join(".", name.labels().subList(0, name.labelCount() - 2)))
            : name;
    Optional<DockerContainer> own = asker.latest(DockerContainer.class);
    Optional<Word> answering = Optional.empty();
    List<DnsRecord> records = new ArrayList<>();
    for (Member member : members(walk)) {
      Place place = member.place;
      Attachment on = member.on;
      // The first network that has the name answers, with all its containers of that name.
      boolean visible =
          own.map(it -> it.isOn(on.network())).orElse(true)
              && answering.map(first -> first.is(on.network().text())).orElse(true);
      List<DnsRecord> found = visible ? recordsOf(on, name, bare) : List.of();
      Evidence why = new Evidence(member.span, "this container has the name");
      boolean unshown = visible && on.answersTo(bare) && found.isEmpty();
      if (unshown
          && place.latest(ComposeService.class).filter(it -> it.profile().isEmpty()).isPresent()) {
        // A Compose file has no addresses: the engine assigns them.
        walk.assume(Assumption.WORKLOADS_READY);
        found = List.of(DnsRecord.opaque(name, RecordType.A));
      } else if (unshown) {
        String reason = name + " is a container on this network, whose address is not shown";
        return Optional.of(walk.undecided(asker, reason, inspect(place.name()), why));
      }
      if (!found.isEmpty()) {
        walk.note(asker, name + " is a container on this network", why);
        answering = Optional.of(on.network());
        records.addAll(found);
      }
    }
    if (answering.isPresent()) {
      records.removeIf(record -> !record.type().equals(question.type()));
      return Optional.of(Reply.answer(records));
    }
    return bare.labelCount() == 1 || underPodman
        ? Optional.of(
            walk.undecided(asker, name + " may be the name of a container", inspect(bare)))
        : Optional.empty();
  }

  /** Docker goes through a container's networks in the order of their names. */
  private static List<Member> members(Walk walk) {
    List<Member> members = new ArrayList<>();
    for (Place place : walk.snapshot().places()) {
      for (DockerContainer peer : place.all(DockerContainer.class)) {
        peer.attachments().forEach(on -> members.add(new Member(place, on, peer.span())));
      }
    }
    members.sort(Comparator.comparing(member -> member.on.network().text()));
    return members;
  }

  private static List<DnsRecord> recordsOf(Attachment on, DomainName asked, DomainName bare) {
    List<DnsRecord> records = new ArrayList<>();
    for (IpAddress address : Located.values(on.addresses())) {
      if (on.answersTo(bare)) {
        records.add(DnsRecord.of(asked, address));
      } else if (!on.names().isEmpty() && address.reverseName().equals(asked)) {
        DomainName target = DomainName.of(on.names().get(0) + "." + on.network());
        records.add(DnsRecord.of(asked, RecordType.PTR, target));
      }
    }
    return records;
  }

  private static Need inspect(Object container) {
    return new Need("docker inspect " + Printable.shellWord(container.toString()));
  }
}
