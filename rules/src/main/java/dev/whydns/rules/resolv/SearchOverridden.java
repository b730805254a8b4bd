package dev.whydns.rules.resolv;

import static java.util.stream.Collectors.joining;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.resolv.Discard;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.source.Located;
import dev.whydns.text.Prose;
import dev.whydns.view.PlaceView;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A later {@code search} or {@code domain} line discards the domains of an earlier one. */
public final class SearchOverridden extends Diagnosis {
  static final Rule RULE =
      HostTopics.RESOLV_CONF.ruleAtEachPlace("resolv-search-overridden", SearchOverridden::find);

  private final List<DomainName> lostDomains;

  private SearchOverridden(ResolvFile file, List<Discard> lost) {
    super(describe(file, lost).fix(merge(file, ResolvFile.domains(lost))));
    this.lostDomains = ResolvFile.domains(lost);
  }

  /** Returns the domains that are never searched. */
  public List<DomainName> lostDomains() {
    return lostDomains;
  }

  private static Optional<SearchOverridden> find(PlaceView here) {
    Optional<ResolvFile> file = ResolvFile.shown(here);
    if (file.isEmpty() || file.get().settings().searchUnknown()) {
      return Optional.empty();
    }
    List<Discard> lost = file.get().lostDomains(Discard.Reason.REPLACED);
    return lost.isEmpty() ? Optional.empty() : Optional.of(new SearchOverridden(file.get(), lost));
  }

  private static Draft describe(ResolvFile file, List<Discard> lost) {
    List<DomainName> domains = ResolvFile.domains(lost);
    String message =
        "%s keeps only the last search or domain line, so short names are never tried under %s";
    return Diagnosis.warning(message.formatted(file.reader(), Prose.list(domains)))
        .at(file.place())
        .citing(lost.get(0).word().span(), "this domain is discarded")
        .citing(
            lost.get(lost.size() - 1).replacement().orElseThrow().trim(),
            "this line replaces the whole list")
        .explaining(file.shortNameFailures(domains));
  }

  private static Fix merge(ResolvFile file, List<DomainName> lost) {
    // glibc reads a trailing comment as more domains, which the new line leaves out.
    Stream<DomainName> kept =
        Located.values(file.settings().search()).stream()
            .takeWhile(domain -> !domain.toString().matches("[#;].*"));
    String line =
        Stream.concat(lost.stream(), kept)
            .filter(domain -> !domain.isRoot())
            .map(domain -> domain.toString().strip())
            .collect(joining(" ", "search ", ""));
    return Fix.of("replace the lines with one: " + line)
        .editing(ResolvEdits.replaceSearchLines(file.conf(), line));
  }
}
