package dev.whydns.parsers.windows;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.windows.WindowsResolver;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads what {@code ipconfig /all} prints. */
final class Ipconfig {
  private static final Pattern FIELD =
      Pattern.compile("\\s*+([A-Za-z][A-Za-z0-9 ()-]{0,60}?)[ .]*?\\. ?:(.*)");

  /** Windows lists these on an adapter that has no IPv6 server. */
  private static final Cidr SITE_LOCAL = new Cidr(IpAddress.of("fec0::"), 16);

  private Ipconfig() {}

  /** Returns nothing for plain {@code ipconfig}, which leaves the servers out. */
  static Optional<WindowsResolver> read(Source text) {
    ListMultimap<String, Word> values = ArrayListMultimap.create();
    Map<String, Span> lines = new HashMap<>();
    String title = "";
    boolean onVirtual = false;
    boolean virtual = false;
    for (Span line : text.lines()) {
      Matcher field = FIELD.matcher(line.trim().text());
      List<Word> words = line.words();
      if (field.matches()) {
        title = field.group(1).toLowerCase(Locale.ROOT);
        lines.putIfAbsent(title, line.trim());
        words = line.trim().part(field.start(2), field.end(2)).words();
      } else if (words.size() != 1) {
        title = "";
        onVirtual =
            line.text().contains(" adapter ") ? line.text().contains("vEthernet") : onVirtual;
      }
      values.putAll(title, words);
      virtual |= onVirtual && title.equals("dns servers") && !servers(words).isEmpty();
    }
    // A search list replaces the primary suffix and those of the adapters.
    List<String> sources =
        lines.containsKey("dns suffix search list")
            ? List.of("dns suffix search list")
            : List.of("connection-specific dns suffix", "primary dns suffix");
    return Stream.concat(sources.stream(), Stream.of("dns servers"))
        .flatMap(key -> Stream.ofNullable(lines.get(key)))
        .filter(any -> lines.containsKey("dns servers") || lines.containsKey("host name"))
        .findFirst()
        .map(resolver(values, sources, virtual));
  }

  private static Function<Span, WindowsResolver> resolver(
      ListMultimap<String, Word> values, List<String> sources, boolean virtual) {
    return line ->
        new WindowsResolver(
            servers(values.get("dns servers")),
            sources.stream().flatMap(key -> values.get(key).stream()).toList(),
            line,
            virtual);
  }

  private static List<Located<IpAddress>> servers(List<Word> words) {
    return words.stream()
        .flatMap(word -> IpAddress.parseScoped(word.text()).map(word::holding).stream())
        .filter(server -> !SITE_LOCAL.contains(server.value()))
        .toList();
  }
}
