package dev.whydns.loader;

import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Finds the values that a repository gives to the variables of a template, as Ansible ranks them.
 */
final class AnsibleVariables {

  private static final Pattern OF_ROLE_ALWAYS =
      Pattern.compile(".*/(?:defaults|vars)/main(?:/.*)?\\.ya?ml");

  private static final Pattern OF_TESTS = Pattern.compile(".*/(?:molecule|tests?)/.*");
  private static final Pattern YAML = Pattern.compile(".*\\.ya?ml");

  private final YamlFiles files;
  private final FilePath template;
  private final String role;
  private final List<List<FilePath>> ranks;
  private final List<FilePath> tasks;
  private final List<FilePath> playbooks;

  AnsibleVariables(YamlFiles files, FilePath template) {
    this.files = files;
    this.template = template;
    String path = template.toString();
    int templates = path.lastIndexOf("/templates/");
    this.role = path.substring(0, templates < 0 ? path.lastIndexOf('/') : templates) + "/";
    String top = role.contains("/roles/") ? role.substring(0, role.indexOf("/roles/") + 1) : role;
    this.tasks = files(name -> name.startsWith(role + "tasks/") && YAML.matcher(name).matches());
    this.playbooks =
        files(
            Pattern.compile(Pattern.quote(top) + "(?:playbooks/)?[^/]*\\.ya?ml")
                .asMatchPredicate());
    this.ranks =
        List.of(
            files(
                name -> name.startsWith(role + "vars/") && OF_ROLE_ALWAYS.matcher(name).matches()),
            files(name -> name.contains("/group_vars/") || name.contains("/host_vars/")),
            files(
                name ->
                    name.startsWith(role + "defaults/") && OF_ROLE_ALWAYS.matcher(name).matches()),
            files(
                name ->
                    (name.contains("/defaults/") || name.contains("/vars/"))
                        && YAML.matcher(name).matches()));
  }

  private List<FilePath> files(Predicate<String> test) {
    boolean inTests = OF_TESTS.matcher(role).matches();
    return files.matching(
        name -> test.test(name) && (inTests || !OF_TESTS.matcher(name).matches()));
  }

  /** Returns the different values of the highest rank that sets a variable. */
  List<YamlNode> valuesOf(String name) {
    List<YamlNode> values = new ArrayList<>();
    List<YamlNode> atRunTime = new ArrayList<>();
    for (YamlNode document : mentioning(name, tasks)) {
      searchTasks(document, name, values, atRunTime);
    }
    if (values.isEmpty() && !atRunTime.isEmpty()) {
      // Whether and when a task sets it is not known, which two candidates stand for.
      return List.of(atRunTime.get(0), atRunTime.get(0));
    }
    for (int rank = 0; rank < ranks.size() && values.isEmpty(); rank++) {
      if (rank == 1) {
        for (YamlNode playbook : mentioning(name, playbooks)) {
          playbook.items().forEach(play -> note(play.get("vars"), name, values));
        }
      }
      mentioning(name, ranks.get(rank)).forEach(document -> note(document, name, values));
    }
    Map<List<String>, YamlNode> different = new LinkedHashMap<>();
    values.forEach(value -> different.putIfAbsent(scalarsOf(value), value));
    return List.copyOf(different.values());
  }

  private void searchTasks(
      YamlNode list, String name, List<YamlNode> ofTemplate, List<YamlNode> atRunTime) {
    for (YamlNode task : list.items()) {
      for (YamlNode.Entry entry : task.entries()) {
        String key = entry.key().text().replace("ansible.builtin.", "");
        switch (key) {
          case "block", "rescue", "always" ->
              searchTasks(entry.value(), name, ofTemplate, atRunTime);
          case "set_fact" -> note(entry.value(), name, atRunTime);
          case "vars" ->
              note(
                  entry.value(),
                  name,
                  !task.get("block").isPresent() && task.span().text().contains(template.fileName())
                      ? ofTemplate
                      : atRunTime);
          default -> {}
        }
      }
    }
  }

  private List<YamlNode> mentioning(String name, List<FilePath> paths) {
    List<YamlNode> documents = new ArrayList<>();
    String key = name + ":";
    for (Source text : files.read(paths)) {
      if (text.text().contains(key)) {
        documents.addAll(files.parse(text));
      }
    }
    return documents;
  }

  private static void note(YamlNode variables, String name, List<YamlNode> values) {
    if (variables.key(name).isPresent()) {
      values.add(variables.get(name));
    }
  }

  private static List<String> scalarsOf(YamlNode node) {
    List<String> scalars = new ArrayList<>(List.of(node.text()));
    node.items().forEach(item -> scalars.addAll(scalarsOf(item)));
    for (YamlNode.Entry entry : node.entries()) {
      scalars.add(entry.key().text());
      scalars.addAll(scalarsOf(entry.value()));
    }
    return scalars;
  }
}
