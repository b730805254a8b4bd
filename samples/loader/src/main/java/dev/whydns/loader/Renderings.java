package dev.whydns.loader;

import dev.whydns.source.FilePath;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What was rendered in one tree, which files that stands for, and what could not be. */
final class Renderings {
  private static final Pattern DOCUMENT_START = Pattern.compile("(?m)^---[ \\t]*+$");
  private static final Pattern DEFINITION = Pattern.compile("(?m)^kind: CustomResourceDefinition$");

  private final Map<FilePath, Source> outputs = new HashMap<>();
  private final Set<FilePath> consumed = new HashSet<>();
  private final Set<Problem> remarks = new LinkedHashSet<>();

  /** Splits a program's output, less the definitions of custom resources, which are bulky. */
  static List<String> documents(String output) {
    List<String> documents = new ArrayList<>();
    for (String document : DOCUMENT_START.split(output, -1)) {
      if (!document.isBlank() && !DEFINITION.matcher(document).find()) {
        documents.add(
            "---\n" + document.replaceFirst("^\\n", "") + (document.endsWith("\n") ? "" : "\n"));
      }
    }
    return documents;
  }

  void add(FilePath entry, Source output, Collection<FilePath> madeOf) {
    outputs.put(entry, output);
    consumed.addAll(madeOf);
  }

  void remark(Span at, String message) {
    remarks.add(Problem.info(at, message));
  }

  Optional<Source> outputFor(FilePath entry) {
    return Optional.ofNullable(outputs.get(entry));
  }

  /** Tells whether a file is checked through some output, and so not by itself. */
  boolean isConsumed(FilePath file) {
    return consumed.contains(file) && !outputs.containsKey(file);
  }

  List<Problem> remarks() {
    return List.copyOf(remarks);
  }
}
