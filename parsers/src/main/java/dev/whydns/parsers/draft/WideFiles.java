package dev.whydns.parsers.draft;

import dev.whydns.source.NestedSourceBuilder;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.Optional;
import java.util.regex.Pattern;

/** Configuration in UTF-16, which most of a machine's programs cannot read. */
final class WideFiles {
  /** The byte order mark is all that a terminal or a shell leaves of it: both drop NUL bytes. */
  private static final Pattern SHOWN_MARK = Pattern.compile("\ufffd{2}(?!\ufffd)|\u00ff\u00fe");

  /** Readers of YAML know UTF-16, and no program reads what is only a command's output. */
  private static final Pattern UNHARMED_KINDS =
      Pattern.compile(
          "manifest|compose|netplan|(?:kubelet|k3s)-config|cluster-dump|conntrack|modules|proc-sys.*");

  private WideFiles() {}

  /** Returns the text that the real program is taken to see, unless it sees only garbage. */
  static Optional<Source> narrow(Source text, FileFormat format, SnapshotDraft snapshot) {
    boolean shown = SHOWN_MARK.matcher(text.text()).lookingAt();
    boolean saved = text.charset().name().startsWith("UTF-16");
    if (!(shown || saved) || UNHARMED_KINDS.matcher(format.kind()).matches()) {
      return Optional.of(text);
    }
    if (shown) {
      snapshot.skip(
          Problem.error(
              text.span(0, 2),
              "this file starts with the mark of UTF-16, so the machine's programs cannot read it;"
                  + " save it as UTF-8"));
      return Optional.empty();
    }
    snapshot.report(
        Problem.warning(
            text.span(0, 0),
            text.name()
                + " is UTF-16, and is read as a copy that PowerShell saved; if the machine has it"
                + " as UTF-16 too, its programs cannot read it"));
    return Optional.of(withoutCarriageReturns(text));
  }

  private static Source withoutCarriageReturns(Source copy) {
    NestedSourceBuilder plain = copy.nested(copy.name());
    for (Span line : copy.lines()) {
      plain.copy(line.start(), line.end() - (line.text().endsWith("\r") ? 1 : 0));
      plain.copy(line.end(), Math.min(line.end() + 1, copy.text().length()));
    }
    return plain.build();
  }
}
