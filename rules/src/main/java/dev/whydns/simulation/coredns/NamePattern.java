package dev.whydns.simulation.coredns;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.net.DomainName;
import dev.whydns.view.SampleNames;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A regular expression of the Corefile, which is matched against names with their final dot. */
final class NamePattern {
  private final Pattern pattern;

  private NamePattern(Pattern pattern) {
    this.pattern = pattern;
  }

  /** Returns nothing for an expression that is invalid, unknown or too large to compile safely. */
  static Optional<NamePattern> of(String text) {
    boolean variable = text.contains("{$") || text.contains("{{") || text.contains("${");
    try {
      // RE2/J may never end on case folding outside ASCII, which no name needs.
      return variable
              || text.chars().anyMatch(c -> c > 127)
              || text.contains("\\x{")
              || !RegexSample.isModest(text)
          ? Optional.empty()
          : Optional.of(new NamePattern(Pattern.compile(text)));
    } catch (PatternSyntaxException invalid) {
      return Optional.empty();
    }
  }

  /** Returns the groups of the first match, by number and by name. */
  Optional<Map<String, String>> groups(String name) {
    Matcher matcher = pattern.matcher(name);
    if (!matcher.find()) {
      return Optional.empty();
    }
    Map<String, String> groups = new LinkedHashMap<>();
    for (int group = 0; group <= matcher.groupCount(); group++) {
      groups.put(Integer.toString(group), Objects.toString(matcher.group(group), ""));
    }
    pattern
        .namedGroups()
        .forEach((label, group) -> groups.put(label, Objects.toString(matcher.group(group), "")));
    return Optional.of(groups);
  }

  /** Returns the replacement with {@code {1}} and its like filled in, if the name matches. */
  Optional<String> replace(String name, String replacement) {
    return groups(name)
        .map(
            groups -> {
              String result = replacement;
              for (int group = 0;
                  group <= pattern.groupCount() && result.length() < RewriteRule.FAR_TOO_LONG;
                  group++) {
                result =
                    result.replace(
                        "{" + group + "}", groups.getOrDefault(Integer.toString(group), ""));
              }
              return result;
            });
  }

  /** Returns a name in the zones that matches, if one can be made up. */
  Optional<DomainName> sample(Zones zones) {
    String core = RegexSample.of(pattern.pattern());
    return Stream.of(core, SampleNames.LABEL + core, core + SampleNames.LABEL)
        .map(DomainName::of)
        .flatMap(name -> Stream.concat(Stream.of(name), zones.names().stream().map(name::under)))
        .filter(
            name ->
                name.isEncodable()
                    && !name.isRoot()
                    && zones.hold(name)
                    && groups(name.absolute()).isPresent())
        .findFirst();
  }
}
