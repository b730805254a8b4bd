package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Endpoint;
import dev.whydns.rules.topic.DatapathTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Printable;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import dev.whydns.view.PlaceView;
import dev.whydns.view.Sighting;
import dev.whydns.view.datapath.Datapath;
import dev.whydns.view.kernel.LinkMtu;
import dev.whydns.view.kernel.Transit;
import dev.whydns.view.kernel.Way;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Small replies of a server arrive, and one that is larger than the path carries does not. */
public final class ReplyTooLarge extends Diagnosis {
  static final Rule RULE =
      DatapathTopics.REPLY_SIZES.ruleAtEachPlace("dns-reply-too-large", ReplyTooLarge::find);

  private static final int ETHERNET_MTU = 1500;
  private static final int HEADER_BYTES = 28;

  /** Today's resolvers offer to take a reply of this size over UDP. */
  private static final int USUAL_BUFFER = 1232;

  /** A lost lookup, a reply from the same server, and what speaks of size. */
  private record Signs(
      Sighting lost,
      Sighting replied,
      Optional<LinkMtu> narrowest,
      Optional<Evidence> largeAnswer) {}

  private ReplyTooLarge(PlaceView here, Signs signs) {
    super(mend(describe(here, signs), signs.narrowest));
  }

  private static Optional<ReplyTooLarge> find(PlaceView here) {
    for (Sighting lost : here.sightings().where(ReplyTooLarge::isLostOnTheWay)) {
      Optional<Sighting> replied =
          here.sightings().stream().filter(other -> isReplyOfSameServer(other, lost)).findFirst();
      if (replied.isEmpty()) {
        continue;
      }
      Optional<LinkMtu> narrowest = narrowestLink(lost.trace());
      int fits = narrowest.map(link -> link.bytes() - HEADER_BYTES).orElse(0);
      Optional<Evidence> large =
          Datapath.of(here.view()).answerLargerThan(fits, here.place(), lost.seen().domainName());
      // With no narrow link in sight, only dig's own timeout over UDP ties the loss to the size.
      boolean bySize =
          narrowest.isPresent()
              ? large.isPresent() || fits < USUAL_BUFFER
              : large.isPresent() && isAnsweredOverTcp(here, lost);
      if (bySize) {
        return Optional.of(
            new ReplyTooLarge(here, new Signs(lost, replied.get(), narrowest, large)));
      }
    }
    return Optional.empty();
  }

  /**
   * A large answer that is cut short is asked for again over TCP, so a drop of that comes first.
   */
  private static boolean isLostOnTheWay(Sighting sighting) {
    SeenLookup seen = sighting.seen();
    return seen.mayHaveGotNoReply()
        && seen.result() != SeenLookup.Result.PORT_CLOSED
        && !seen.tcp()
        && !sighting.isPredictedToFail()
        && sighting
            .trace()
            .decisions(Transit.class)
            .noneMatch(transit -> transit.stops() || transit.overOtherProtocol().stops());
  }

  private static boolean isReplyOfSameServer(Sighting other, Sighting lost) {
    Optional<Endpoint> server = serverOf(lost);
    return !other.seen().tcp()
        && other.seen().result().provesReply(false)
        && server.isPresent()
        && server.equals(serverOf(other));
  }

  private static Optional<Endpoint> serverOf(Sighting sighting) {
    return sighting.trace().queries().stream()
        .map(Query::server)
        .findFirst()
        .or(sighting.seen()::server);
  }

  private static boolean isAnsweredOverTcp(PlaceView here, Sighting lost) {
    return lost.seen().isDirect()
        && here.sightings().stream()
            .map(Sighting::seen)
            .anyMatch(
                seen ->
                    seen.tcp()
                        && !seen.isFailure()
                        && seen.domainName().equals(lost.seen().domainName()));
  }

  private static Optional<LinkMtu> narrowestLink(Trace trace) {
    return trace
        .decisions(Way.class)
        .flatMap(way -> way.narrowestLink().stream())
        .filter(link -> link.bytes() < ETHERNET_MTU)
        .min(Comparator.comparingInt(LinkMtu::bytes));
  }

  private static Draft describe(PlaceView here, Signs signs) {
    SeenLookup lost = signs.lost.seen();
    String path =
        signs
            .narrowest
            .map(link -> link.link() + " with its MTU of " + link.bytes())
            .orElse("the path");
    String message =
        "small replies reach %s, but the answer for %s seems to be larger than %s carries";
    Draft draft =
        error(message.formatted(signs.lost.place(), lost.name(), path)).at(signs.lost.place());
    signs.narrowest.ifPresent(
        link -> draft.citing(link.span(), "a larger packet does not fit through " + link.link()));
    draft.citing(signs.largeAnswer.stream().toList());
    Optional<Span> drops = signs.narrowest.flatMap(LinkMtu::drops);
    drops.ifPresent(
        counter -> draft.citing(counter, "the link has dropped this many packets on receipt"));
    if (drops.isEmpty() || signs.largeAnswer.isEmpty()) {
      draft.toBeConfirmedBy(
          new Need(
              "dig +bufsize=512 +ignore -q " + Printable.shellWord(lost.name()) + "; ip -s link"));
    }
    return draft
        .citing(List.of(signs.replied.seen().evidence()))
        .explaining(
            here.seenLines(
                other -> other.isFailure() && other.domainName().equals(lost.domainName())))
        .breaking(signs.lost.trace());
  }

  private static Draft mend(Draft draft, Optional<LinkMtu> narrowest) {
    narrowest.ifPresent(
        link ->
            draft.fix(
                "give both ends of the link one MTU, such as with 'ip link set %s mtu %s'"
                    .formatted(Printable.shellWord(link.link()), ETHERNET_MTU)));
    return draft
        .fix("let IP fragments, and ICMP's 'packet too big', pass each firewall on the way")
        .fix(
            Fix.of("offer a smaller EDNS buffer, as glibc does without 'options edns0'")
                .costing("large answers take a second query, over TCP"));
  }
}
