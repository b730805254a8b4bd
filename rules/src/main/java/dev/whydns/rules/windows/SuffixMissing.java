package dev.whydns.rules.windows;

import dev.whydns.cluster.ApiObject;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Severity;
import dev.whydns.source.Word;
import dev.whydns.text.Printable;
import dev.whydns.view.cluster.ClusterNaming;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.windows.WindowsLookup;
import dev.whydns.windows.WindowsLookup.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A Windows pod does not append the suffix that a short service name needs. */
public final class SuffixMissing extends Diagnosis {
  static final Rule RULE = WindowsPod.rule("windows-dns-suffix-missing", SuffixMissing::check);

  private final DomainName fullName;

  private SuffixMissing(Draft draft, DomainName fullName) {
    super(draft);
    this.fullName = fullName;
  }

  /** Returns the service's full name, which resolves without any suffix. */
  public DomainName fullName() {
    return fullName;
  }

  private static Optional<SuffixMissing> check(WindowsPod pod) {
    List<WindowsLookup> failures = failuresOfNames(pod);
    List<Word> names = new ArrayList<>();
    failures.forEach(lookup -> names.add(new Word(lookup.name(), lookup.span())));
    if (pod.resolver().isPresent()) {
      pod.cluster().pod(pod.place()).ifPresent(spec -> names.addAll(spec.neededNames()));
    }
    return names.stream().flatMap(name -> checkName(pod, name, failures).stream()).findFirst();
  }

  /** Where no server ever replies, a failure says nothing about the name. */
  private static List<WindowsLookup> failuresOfNames(WindowsPod pod) {
    boolean silent =
        !pod.failed(Result.NO_SERVERS, Result.TIMED_OUT).isEmpty()
            && pod.lookups().stream().noneMatch(WindowsLookup::gotReply);
    return silent ? List.of() : pod.failed(Result.NXDOMAIN, Result.FAILED, Result.SERVER_FAILED);
  }

  private static Optional<SuffixMissing> checkName(
      WindowsPod pod, Word word, List<WindowsLookup> failures) {
    ClusterView cluster = pod.cluster();
    DomainName name = DomainName.of(word.text());
    DomainName full = cluster.names().fullName(name, pod.place()).orElse(null);
    boolean dotless = name.labelCount() == 1;
    if (full == null
        || resolved(pod).contains(name)
        || failures.stream().anyMatch(lookup -> lookup.domainName().equals(full))
        || (dotless && hasSuffix(pod, full))) {
      return Optional.empty();
    }
    List<WindowsLookup> own =
        failures.stream().filter(lookup -> lookup.name().equals(word.text())).toList();
    boolean exists = cluster.names().exists(full) || resolvesInFull(pod, name);
    boolean mayExist =
        dotless
            && !own.isEmpty()
            && pod.resolver().isPresent()
            && !cluster.listsAll(ApiObject.SERVICE, namespaceOf(full));
    if (!exists && !mayExist) {
      return Optional.empty();
    }
    Draft draft = describe(pod, word, full, own);
    if (!exists) {
      draft.toBeConfirmedBy(new Need("Resolve-DnsName " + Printable.shellWord(full.toString())));
    }
    return Optional.of(new SuffixMissing(draft.fix("use the full name, " + full), full));
  }

  /** Outside a known pod, any namespace's suffix may be the right one. */
  private static boolean hasSuffix(WindowsPod pod, DomainName full) {
    boolean known = pod.cluster().pod(pod.place()).isPresent();
    return pod.suffixes().stream()
        .filter(suffix -> suffix.labels().indexOf("svc") == 1)
        .anyMatch(suffix -> !known || suffix.labels().get(0).equals(namespaceOf(full)));
  }

  private static String namespaceOf(DomainName full) {
    return full.labels().get(1);
  }

  private static boolean resolvesInFull(WindowsPod pod, DomainName name) {
    return resolved(pod).stream()
        .filter(pod.cluster().names()::isUnderServices)
        .anyMatch(other -> other.absolute().startsWith(name.absolute()));
  }

  /** nslookup appends suffixes where Windows does not, so only its full names count. */
  private static List<DomainName> resolved(WindowsPod pod) {
    ClusterNaming names = pod.cluster().names();
    return pod.lookups().stream()
        .filter(lookup -> !lookup.isFailure())
        .filter(lookup -> lookup.usesSystemResolver() || names.isUnderServices(lookup.domainName()))
        .map(WindowsLookup::domainName)
        .toList();
  }

  private static Draft describe(
      WindowsPod pod, Word name, DomainName full, List<WindowsLookup> failures) {
    boolean dotless = !name.text().contains(".");
    String message =
        dotless
            ? "%s lacks the DNS suffix %s, so the short name %s does not resolve"
                .formatted(pod, full.parent(), name)
            : "%s does not resolve %s, because Windows appends no suffix to a name that has a dot"
                .formatted(pod, name);
    Draft draft = draft(failures.isEmpty() ? Severity.WARNING : Severity.ERROR, message);
    if (dotless) {
      pod.resolver()
          .ifPresentOrElse(
              shown -> draft.citing(shown.suffixLine(), full.parent() + " is not among these"),
              () -> draft.toBeConfirmedBy(WindowsPod.IPCONFIG));
      draft.fix(
          "upgrade the node's CNI plugin to one that gives each pod the suffix of its namespace");
    }
    return draft
        .at(pod.place())
        .about(full.parent())
        .citing(name.span(), "this name needs the suffix")
        .explaining(WindowsPod.evidence(failures));
  }
}
