package dev.whydns.embedding;

import static dev.whydns.assertions.WhyDnsAssertions.assertThat;

import dev.whydns.net.Cidr;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResolverAuditTest {
  @Test
  void queryIsFollowedThroughALocalForwarder(@TempDir Path folder) throws IOException {
    Path resolv = Files.writeString(folder.resolve("resolv.conf"), "nameserver 127.0.0.53\n");
    Path resolved =
        Files.writeString(folder.resolve("resolved.conf"), "[Resolve]\nDNS=192.0.2.1\n");

    assertThat(
            ResolverAudit.audit(Cidr.parse("10.0.0.0/8").orElseThrow(), List.of(resolv, resolved)))
        .hasOnly("unapproved-resolver")
        .onLineWith("DNS=192.0.2.1");
  }
}
