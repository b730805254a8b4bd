package dev.whydns.simulation.coredns;

import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Question;
import dev.whydns.template.Placeholders;
import dev.whydns.zone.DnsRecord;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Fills in the common actions of the {@code template} plugin's answers. */
record RecordTemplate(Question question, DomainName zone, Map<String, String> groups) {
  private static final int LONGEST = 4000;
  private static final Pattern ACTION = Pattern.compile("\\{\\{([^{}]{0,200}+)\\}\\}");
  private static final Pattern GROUP =
      Pattern.compile("(?:\\.Group\\.|index \\.Match |index \\.Group \")(\\w++)\"?");
  private static final Pattern TIME_OR_CLASS = Pattern.compile("(?i)IN|\\d[\\dsmhdw]*+");

  /** Returns nothing if the text has an action that is not modelled, or an unknown value. */
  Optional<String> fill(String text) {
    if (text.length() > LONGEST) {
      return Optional.empty();
    }
    String filled =
        ACTION
            .matcher(text)
            .replaceAll(
                action ->
                    Matcher.quoteReplacement(
                        value(action.group(1).strip()).orElse(action.group())));
    return filled.contains("{$") || Stream.of(filled.split(" ", -1)).anyMatch(Placeholders::isIn)
        ? Optional.empty()
        : Optional.of(filled);
  }

  private Optional<String> value(String action) {
    Matcher group = GROUP.matcher(action);
    return group.matches()
        ? Optional.ofNullable(groups.get(group.group(1)))
        : Optional.ofNullable(
            Map.of(
                    ".Name",
                    question.name().absolute(),
                    ".Zone",
                    zone.absolute(),
                    ".Class",
                    "IN",
                    ".Type",
                    question.type().mnemonic())
                .get(action));
  }

  /** Reads {@code owner [ttl] [class] type data}. */
  static Optional<DnsRecord> record(String text) {
    List<String> words = List.of(text.strip().split("\\s++", -1));
    List<String> rest =
        words.stream().skip(1).dropWhile(word -> TIME_OR_CLASS.matcher(word).matches()).toList();
    if (rest.size() < 2) {
      return Optional.empty();
    }
    DomainName owner = DomainName.of(words.get(0).equals("@") ? "" : words.get(0));
    RecordType type = new RecordType(rest.get(0));
    if (type.isAddress()) {
      return IpAddress.parse(rest.get(1))
          .map(address -> DnsRecord.of(owner, address))
          .filter(record -> record.type().equals(type) && rest.size() == 2);
    }
    boolean pointer = type.equals(RecordType.CNAME) || type.equals(RecordType.PTR);
    return Optional.of(
        pointer
            ? DnsRecord.of(owner, type, DomainName.of(rest.get(1)))
            : DnsRecord.opaque(owner, type));
  }
}
