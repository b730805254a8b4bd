package dev.whydns.loader;

import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.source.FilePath;
import dev.whydns.source.RenderedSourceBuilder;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Renders each Helm chart of a tree with its own values, and the dependencies that it holds. */
record Charts(
    Folder folder,
    YamlFiles files,
    Scratch scratch,
    Renderings renderings,
    Optional<String> namespace) {
  private static final Pattern TEMPLATE = Pattern.compile("(?m)^# Source: [^/]++/(.++)");
  private static final Pattern RELEASE_NAME =
      Pattern.compile("[a-z0-9](?:[a-z0-9-]{0,50}[a-z0-9])?");

  void renderAll() {
    List<FilePath> charts = files.matching(name -> name.endsWith("/Chart.yaml"));
    for (FilePath chart : charts) {
      boolean dependency =
          chart.folder().folder().fileName().equals("charts")
              && charts.contains(chart.resolve("../../../Chart.yaml"))
              && !chart.equals(chart.resolve("../../../Chart.yaml"));
      if (!dependency) {
        files.document(chart).ifPresent(description -> render(chart, description));
      }
    }
  }

  private void render(FilePath chart, YamlNode description) {
    String inside = chart.toString().replaceFirst("Chart.yaml$", "");
    List<FilePath> own = files.matching(name -> name.startsWith(inside));
    List<FilePath> templates =
        own.stream()
            .filter(file -> file.toString().indexOf("/templates/", inside.length() - 1) >= 0)
            .toList();
    if (description.get("type").text().equals("library")
        || (templates.isEmpty() && own.stream().noneMatch(Charts::isPacked))) {
      return;
    }
    List<YamlNode> wanted = description.get("dependencies").items();
    List<YamlNode> held = new ArrayList<>();
    for (YamlNode dependency : wanted) {
      String name = inside + "charts/" + dependency.get("name").text();
      if (own.stream().anyMatch(file -> file.toString().startsWith(name))) {
        held.add(dependency);
      } else {
        renderings.remark(
            dependency.get("name").span(),
            "this dependency is not in charts/, so it was not rendered; run 'helm dependency build'"
                + " first");
      }
    }
    try {
      String output = template(chart, description, own, held);
      List<FilePath> consumed = new ArrayList<>(templates);
      if (held.size() == wanted.size()) {
        consumed.add(chart.resolve("../values.yaml"));
      }
      renderings.add(
          chart, traced(output, chart, description.span().source(), templates), consumed);
    } catch (IOException failure) {
      renderings.remark(
          description.get("name").span(),
          "helm could not render this chart: " + failure.getMessage());
    }
  }

  private String template(
      FilePath chart, YamlNode description, List<FilePath> own, List<YamlNode> held)
      throws IOException {
    for (FilePath file : own) {
      // helm fetches what a schema refers to.
      if (!file.fileName().matches("values.schema.json|requirements.(?:yaml|lock)")) {
        scratch.copy(folder, file);
      }
    }
    Map<String, String> settings = new LinkedHashMap<>();
    description
        .entries()
        .forEach(entry -> settings.put(entry.key().text(), Scratch.json(entry.value())));
    settings.put("dependencies", Scratch.json(held));
    settings.remove("kubeVersion");
    scratch.write(chart, settings);
    String name = description.get("name").text();
    List<String> command =
        new ArrayList<>(
            List.of(
                "helm",
                "template",
                RELEASE_NAME.matcher(name).matches() ? name : "release",
                Scratch.argument(chart.folder())));
    namespace.ifPresent(stated -> command.add("--namespace=" + stated));
    if (own.stream().anyMatch(Charts::isPacked)) {
      command.add("--skip-schema-validation");
    }
    return scratch.run(command);
  }

  private static boolean isPacked(FilePath file) {
    return file.folder().fileName().equals("charts") && file.fileName().endsWith(".tgz");
  }

  private Source traced(
      String output, FilePath chart, Source description, List<FilePath> templates) {
    RenderedSourceBuilder rendered = description.rendering();
    for (String document : Renderings.documents(output)) {
      Matcher origin = TEMPLATE.matcher(document);
      FilePath template = origin.find() ? chart.folder().resolve(origin.group(1)) : chart;
      if (template.toString().contains("/templates/tests/")) {
        continue;
      }
      List<FilePath> madeOf = new ArrayList<>(List.of(template, chart.resolve("../values.yaml")));
      String owner = template.toString().replaceFirst("/templates/.*", "/");
      madeOf.add(FilePath.of(owner + "values.yaml"));
      templates.stream()
          .filter(file -> file.toString().startsWith(owner + "templates/_"))
          .forEach(madeOf::add);
      List<Span> texts = files.read(madeOf).stream().distinct().map(Source::whole).toList();
      rendered.add(document, texts);
    }
    return rendered.build();
  }
}
