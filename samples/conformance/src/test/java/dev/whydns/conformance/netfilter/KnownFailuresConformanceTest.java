package dev.whydns.conformance.netfilter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.conformance.Sandbox;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.Backend;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.packet.Fate;
import dev.whydns.packet.PacketTrace;
import dev.whydns.packet.PacketTracer;
import dev.whydns.packet.Peer;
import dev.whydns.packet.Share;
import dev.whydns.packet.Verdict;
import dev.whydns.parsers.netfilter.IptablesOutput;
import dev.whydns.parsers.netfilter.IptablesParser;
import dev.whydns.source.Source;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rebuilds well-known failures, and their cures, in the kernel. */
class KnownFailuresConformanceTest {
  private static final Node NODE = Node.healthy(IpFamily.IPV4);
  private static final Query TO_SERVICE =
      new Query(false, "pod", 0, 40000, IpAddress.of("10.96.0.10"));
  private static final String SERVICE =
      """
      *nat
      -N KUBE-SVC
      -A PREROUTING -d 10.96.0.10/32 -p udp --dport 53 -j KUBE-SVC
      -A KUBE-SVC -p udp -m statistic --mode nth --every 2 --packet 0 -j DNAT --to-destination 10.244.0.2:53
      -A KUBE-SVC -p udp -j DNAT --to-destination 10.244.1.2:53
      COMMIT
      """;

  @ParameterizedTest
  @EnumSource
  void kernelAndTracerFailAlike(Backend backend) {
    Sandbox.runJava(Duration.ofMinutes(5), KnownFailuresConformanceTest.class, backend.name())
        .orThrow();
  }

  public static void main(String[] arguments) throws IOException {
    Lab lab = new Lab(Backend.valueOf(arguments[0]));
    withoutBridgeNetfilterTheHalfSentToTheSameBridgeFails(lab);
    withoutMasqueradeTheUpstreamHasNoWayBack(lab);
  }

  private static void withoutBridgeNetfilterTheHalfSentToTheSameBridgeFails(Lab lab)
      throws IOException {
    Node off = new Node(IpFamily.IPV4, true, false, false);
    lab.load(off, SERVICE);
    List<Observation> real = Stream.generate(() -> lab.send(TO_SERVICE)).limit(6).toList();
    PacketTrace trace = trace(lab, off, TO_SERVICE);

    assertThat(real).allMatch(each -> each.isForetoldBy(trace, true));
    assertThat(real)
        .filteredOn(each -> !each.answered())
        .hasSize(3)
        .allMatch(
            each -> each.replier().equals(Optional.of(Endpoint.dns(IpAddress.of("10.244.0.2")))));
    assertThat(trace.share(outcome -> outcome.fate() == Fate.REPLY_UNTRANSLATED))
        .isEqualTo(new Share(0.5, 0.5));

    lab.load(NODE, SERVICE);
    assertThat(Stream.generate(() -> lab.send(TO_SERVICE)).limit(6))
        .allMatch(Observation::answered);
    assertThat(trace(lab, NODE, TO_SERVICE).verdict()).isEqualTo(Verdict.PASSES);
  }

  /**
   * The tracer cannot know the routes of the outside, so it tells which source the outside sees.
   */
  private static void withoutMasqueradeTheUpstreamHasNoWayBack(Lab lab) throws IOException {
    Query outside = new Query(false, "pod", 0, 40000, IpAddress.of("198.51.100.53"));
    Lab.run("", "ip", "-n", "upstream", "route", "del", "default");

    lab.load(NODE, "");
    Observation bare = lab.send(outside);
    assertThat(bare.answered()).isFalse();
    assertThat(bare.client().map(Endpoint::address))
        .contains(IpAddress.of("10.244.0.5"))
        .isEqualTo(sourceSeen(lab, outside));

    lab.load(
        NODE, "*nat\n-A POSTROUTING -s 10.244.0.0/16 ! -d 10.244.0.0/16 -j MASQUERADE\nCOMMIT\n");
    Observation masqueraded = lab.send(outside);
    assertThat(masqueraded.answered()).isTrue();
    assertThat(masqueraded.client().map(Endpoint::address))
        .contains(IpAddress.of("192.0.2.2"))
        .isEqualTo(sourceSeen(lab, outside));
  }

  private static Optional<IpAddress> sourceSeen(Lab lab, Query query) {
    return trace(lab, NODE, query).outcomes().get(0).clientSeenAs().flatMap(Peer::address);
  }

  private static PacketTrace trace(Lab lab, Node node, Query query) {
    return PacketTracer.of(
            IptablesParser.parse(Source.of(Lab.DUMP, lab.dump()), IptablesOutput.any()).value())
        .on(node.machine())
        .trace(query.packet());
  }
}
