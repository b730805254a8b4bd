package dev.whydns.parsers.dnsmasq;

import dev.whydns.dnsmasq.DnsmasqConf;
import dev.whydns.dnsmasq.DnsmasqOption;
import dev.whydns.net.IpAddress;
import dev.whydns.source.FilePath;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads dnsmasq.conf. Options are kept whether or not whydns knows them. */
final class DnsmasqConfParser {
  private static final Pattern COMMENT = Pattern.compile("(?:^|\\h)#");

  private static final Pattern HOST_NAME = Pattern.compile("(?=.*[A-Za-z])[\\w.-]++");

  private DnsmasqConfParser() {}

  static Parsed<DnsmasqConf> parse(Source source, FilePath path) {
    List<DnsmasqOption> options = new ArrayList<>();
    List<Problem> problems = new ArrayList<>();
    boolean incomplete =
        !source.wouldShow("bind-interfaces") || !source.wouldShow("server=192.0.2.1");
    for (Span raw : source.lines()) {
      Span whole = raw.text().startsWith("\uFEFF") ? raw.part(1, raw.length()) : raw;
      Matcher comment = COMMENT.matcher(whole.text());
      Span line = (comment.find() ? whole.part(0, comment.start()) : whole).trim();
      incomplete |= Placeholders.isIn(line.text());
      if (line.length() == 0 || Placeholders.isTemplateLine(line.text())) {
        continue;
      }
      int equals = line.text().contains("=") ? line.text().indexOf('=') : line.length();
      Span value = line.part(Math.min(equals + 1, line.length()), line.length()).trim();
      DnsmasqOption option =
          new DnsmasqOption(
              line.part(0, equals).trim().text(),
              new Word(value.text().replace("\"", ""), value),
              line);
      options.add(option);
      fault(option)
          .filter(unused -> !Placeholders.isIn(value.text()))
          .ifPresent(
              why ->
                  problems.add(
                      Problem.error(
                          line,
                          "dnsmasq refuses to start with " + Prose.quote(option) + ": " + why)));
    }
    return new Parsed<>(
        new DnsmasqConf(
            path,
            options,
            incomplete,
            options.isEmpty() ? source.span(0, 0) : options.get(0).span()),
        problems);
  }

  private static Optional<String> fault(DnsmasqOption option) {
    Optional<String> meant = OptionNames.meantBy(option.name());
    if (meant.isPresent()) {
      return Optional.of("it has no such option (did you mean " + Prose.quote(meant.get()) + "?)");
    }
    if (option.name().equals("port") && !option.value().text().matches("[0-9 ]*+")) {
      return Optional.of("the port is not a number");
    }
    String target =
        option.value().text().replaceFirst("^(?:/[^/]*+)*/", "").split("[#@%]", 2)[0].strip();
    boolean isAddress = target.isEmpty() || IpAddress.parse(target).isPresent();
    // A server may be given by name since 2.87.
    if (option.name().equals("server") && !isAddress && !HOST_NAME.matcher(target).matches()) {
      return Optional.of("it takes one server, and its port after #");
    }
    if (option.name().equals("address") && !isAddress && option.value().text().startsWith("/")) {
      return Optional.of("it takes one IP address");
    }
    boolean badAddress =
        option.name().equals("listen-address")
            && option.values().stream()
                .anyMatch(
                    word ->
                        IpAddress.parse(word.text().strip()).isEmpty()
                            && !Placeholders.isIn(word.text()));
    return badAddress
        ? Optional.of("it takes IP addresses, separated by commas")
        : Optional.empty();
  }
}
