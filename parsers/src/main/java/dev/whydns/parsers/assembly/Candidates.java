package dev.whydns.parsers.assembly;

import dev.whydns.parsers.cluster.Resources;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.kubectl.ClusterDumpInputs;
import dev.whydns.source.FilePath;
import dev.whydns.source.Limits;
import dev.whydns.source.Source;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Tells which files of a repository are whydns's business. Nobody named them, so a name alone is
 * seldom enough: {@code hosts} may be an inventory, and {@code resolv.conf.5} is a manual page.
 */
final class Candidates {
  private static final Pattern TEMPLATE = Pattern.compile("\\.(?:j2|jinja2?|erb|tmpl|tpl|in)$");
  private static final Pattern BACKUP =
      Pattern.compile("(?:~|\\.(?:bak|backup|old|orig|rpm\\w++|dpkg-\\w++|example|sample|\\d))$");
  private static final Pattern MAY_BE_ANYTHING =
      Pattern.compile(
          "\\.(?:ya?ml|json|conf|conflist|txt|log|out|rules|zone|db)$|^db\\.|^ip6?tables[^.]*+$");

  /** Documents quote sessions and errors that are nobody's present state. */
  private static final Pattern DOCUMENT =
      Pattern.compile(
          "(?i)\\.(?:md|markdown|rst|adoc)$|/(?:readme|change(?:s|log)|history|news|faq|contributing"
              + "|release[-_]?notes|troubleshooting|(?:issue|pull_request)_template)(?:[-_.][^/]*+)?$"
              + "|/issue_templates?/");

  private static final Pattern API_VERSION = Pattern.compile("\\bapiVersion\"?:");
  private static final Pattern OPENS_WITH_PROMPT =
      Pattern.compile("\\s*+(?:\\$|/ #|\\[?[\\w.-]{1,64}@[^\\n]{1,200}?[$#]) \\w");

  private final SnapshotDraft formats = new SnapshotDraft(Families.ALL, Limits.standard());

  boolean mayMatter(FilePath path) {
    FilePath plain = withoutTemplateEnding(path);
    boolean document = DOCUMENT.matcher(plain.toString()).find() && !isData(plain);
    return !document
        && !BACKUP.matcher(plain.fileName()).find()
        && (formats.formatAt(plain).isPresent()
            || MAY_BE_ANYTHING.matcher(plain.fileName()).find());
  }

  private static boolean isData(FilePath path) {
    return path.fileName().matches(".*\\.(?:ya?ml|json|conf|zone|db)");
  }

  boolean hasKnownName(FilePath path) {
    return formats.formatAt(withoutTemplateEnding(path)).isPresent()
        || path.fileName().matches(".*\\.ya?ml");
  }

  Optional<String> kindOf(FilePath path, Source text) {
    if (Input.whyNoText(text.text()).isPresent()) {
      return Optional.empty();
    }
    if (ClusterDumpInputs.isDump(text)) {
      return Optional.of(ClusterDumpInputs.KIND);
    }
    if (OPENS_WITH_PROMPT.matcher(text.text()).lookingAt()) {
      return Optional.of(Input.TRANSCRIPT);
    }
    FilePath plain = withoutTemplateEnding(path);
    Optional<FileFormat> named =
        formats.formatAt(plain).filter(format -> fits(text, plain, format));
    if (named.isPresent()) {
      return named.map(FileFormat::kind);
    }
    List<String> kinds = formats.formatsOf(text).stream().map(FileFormat::kind).toList();
    if (kinds.contains(Grouping.MANIFEST)) {
      return Optional.of(Grouping.MANIFEST).filter(kind -> API_VERSION.matcher(text.text()).find());
    }
    // A playbook or a chart's values may quote any file.
    boolean quotes = plain.fileName().matches(".*\\.(?:ya?ml|json|log)");
    return kinds.stream()
        .findFirst()
        .filter(kind -> kinds.size() == 1 && (!quotes || kind.matches("netplan|kubelet-config")));
  }

  private static boolean fits(Source text, FilePath path, FileFormat format) {
    return format.recognises().test(text)
        || hasExactName(path, format)
        || (format.kind().equals("kubelet-config")
            && text.text().contains(Resources.KUBELET_CONFIGURATION));
  }

  private static boolean hasExactName(FilePath path, FileFormat format) {
    return !format.kind().equals("hosts")
        && format
            .usualPath()
            .apply(path.fileName())
            .map(usual -> usual.fileName().equals(path.fileName()))
            .orElse(true);
  }

  private static FilePath withoutTemplateEnding(FilePath path) {
    return FilePath.of(TEMPLATE.matcher(path.toString()).replaceFirst(""));
  }
}
