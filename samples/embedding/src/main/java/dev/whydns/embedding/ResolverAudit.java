package dev.whydns.embedding;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Report;
import dev.whydns.net.Cidr;
import dev.whydns.net.DomainName;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.render.TextRenderer;
import dev.whydns.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Checks files with whydns's rules and three of its own: {@code ResolverAudit 10.0.0.0/8 FILE...}.
 */
public final class ResolverAudit {
  private ResolverAudit() {}

  public static void main(String[] arguments) throws IOException {
    Optional<Cidr> approved = arguments.length < 2 ? Optional.empty() : Cidr.parse(arguments[0]);
    if (approved.isEmpty()) {
      System.err.println("usage: ResolverAudit APPROVED-RANGE FILE...");
      System.exit(2);
    }
    Report report =
        audit(approved.orElseThrow(), Stream.of(arguments).skip(1).map(Path::of).toList());
    System.out.print(TextRenderer.plain().render(report));
    System.exit(report.hasErrors() ? 1 : 0);
  }

  static Report audit(Cidr approved, List<Path> files) throws IOException {
    SnapshotBuilder snapshot = WhyDns.snapshot();
    for (Path file : files) {
      snapshot.add(Source.of(file.toString(), Files.readString(file)));
    }
    return WhyDns.checker()
        .with(new UnapprovedResolver(DomainName.ROOT, approved))
        .with(new HighNdots())
        .with(new OpenDnsPort())
        .check(snapshot.build());
  }
}
