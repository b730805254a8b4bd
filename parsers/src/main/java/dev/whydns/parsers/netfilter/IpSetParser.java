package dev.whydns.parsers.netfilter;

import dev.whydns.netfilter.IpSet;
import dev.whydns.netfilter.Match;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Numbers;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads what {@code ipset save} and {@code ipset list} print. */
public final class IpSetParser {
  private record ReadMember(Span span, String type, boolean isException) implements IpSet.Member {
    @Override
    public List<Match> parts() {
      return IpSetParser.parts(Word.at(span), type);
    }

    @Override
    public String toString() {
      return span.text();
    }
  }

  private record ReadSet(
      String name, String type, Span span, List<IpSet.Member> members, boolean showsAllMembers)
      implements IpSet {
    @Override
    public String toString() {
      return name + " " + type;
    }
  }

  private static final class Draft {
    final Span span;
    final List<IpSet.Member> members = new ArrayList<>();
    String type = "";
    boolean listsMembers;
    int announced;

    Draft(Span span) {
      this.span = span;
    }

    void add(List<Word> words) {
      members.add(
          new ReadMember(
              words.get(0).span(), type, words.stream().anyMatch(word -> word.is("nomatch"))));
    }
  }

  private IpSetParser() {}

  /** Returns the sets in the order of the text. */
  public static Parsed<List<IpSet>> parse(Source source) {
    Map<String, Draft> sets = new LinkedHashMap<>();
    List<Problem> problems = new ArrayList<>();
    Draft listed = null;
    for (Span raw : source.lines()) {
      Span line = raw.trim();
      List<Word> words = line.words();
      String first = words.isEmpty() ? "#" : words.get(0).text();
      if (first.startsWith("#")) {
        continue;
      }
      if (words.size() > 2 && (first.equals("create") || first.equals("add"))) {
        Draft set = sets.computeIfAbsent(words.get(1).text(), name -> new Draft(line));
        if (first.equals("add")) {
          set.add(words.subList(2, words.size()));
        } else {
          set.type = words.get(2).text();
          // A netmask widens each address to its network, which the members do not show.
          set.listsMembers = !line.text().contains(" netmask ");
        }
      } else if (first.equals("Name:") && words.size() == 2) {
        listed = new Draft(line);
        sets.put(words.get(1).text(), listed);
      } else if (listed == null) {
        if (problems.isEmpty()) {
          problems.add(
              Problem.warning(
                  line, Prose.quote(line.text()) + " is not a line of ipset save or ipset list"));
        }
      } else if (listed.listsMembers) {
        listed.add(words);
      } else if (first.equals("Type:") && words.size() == 2) {
        listed.type = words.get(1).text();
      } else if (line.text().startsWith("Number of entries:")) {
        listed.announced =
            Math.max(listed.announced, Numbers.leading(words.get(words.size() - 1).text()));
      } else if (line.text().contains(" netmask ")) {
        listed.announced = Integer.MAX_VALUE;
      } else {
        listed.listsMembers = first.equals("Members:");
      }
    }
    return new Parsed<>(
        sets.entrySet().stream()
            .<IpSet>map(
                entry -> {
                  Draft set = entry.getValue();
                  return new ReadSet(
                      entry.getKey(),
                      set.type,
                      set.span,
                      List.copyOf(set.members),
                      set.listsMembers && set.members.size() >= set.announced);
                })
            .toList(),
        problems);
  }

  private static List<Match> parts(Word member, String type) {
    if (type.equals("list:set")) {
      return List.of(new Match.InSet(member.text(), List.of()));
    }
    List<Word> kinds =
        Values.split(new Word(type.substring(type.indexOf(':') + 1), member.span()), ',');
    List<Word> values = Values.split(member, ',');
    return IntStream.range(0, Math.max(kinds.size(), values.size()))
        .mapToObj(
            at ->
                at < kinds.size() && at < values.size()
                    ? part(kinds.get(at).text(), values.get(at))
                    : new Match.Unknown(type))
        .toList();
  }

  private static Match part(String kind, Word value) {
    try {
      return switch (kind) {
        case "ip", "net" ->
            value.text().contains("-")
                ? Values.range(Match.Side.SOURCE, value)
                : Values.network(Match.Side.SOURCE, value);
        case "port" -> port(value);
        default -> new Match.Unknown(kind);
      };
    } catch (RejectedLine unreadable) {
      return new Match.Unknown(kind);
    }
  }

  /** A port with its protocol reads as "not another protocol or another port". */
  private static Match port(Word value) {
    List<Word> halves = Values.split(value, ':');
    Match ports =
        Values.ports(halves.get(halves.size() - 1), '-')
            .<Match>map(range -> new Match.Ports(Match.Side.SOURCE, List.of(range)))
            .orElse(new Match.Unknown("port"));
    return halves.size() == 1
        ? ports
        : new Match.Not(
            new Match.AnyOf(
                List.of(new Match.Not(Values.protocol(halves.get(0))), new Match.Not(ports))));
  }
}
