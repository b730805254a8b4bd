package dev.whydns.parsers.coredns.input;

import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.snapshot.Observation;
import dev.whydns.source.Span;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the lines of the log plugin. Many differ only in the client, the name and the duration, so
 * just the first of each shape has to pass the pattern.
 */
final class QueryLines {
  private static final int LONGEST_NAME = 255;
  private static final String CLASS = " IN ";
  private static final Pattern QUERY =
      Pattern.compile(
          " \"(\\w{1,12}) IN (\\S{1,"
              + LONGEST_NAME
              + "}) (?:udp|tcp) (\\d{1,5}) (?:true|false) \\d{1,5}\""
              + " ([A-Z]{4,9}) ([a-z,]{0,40}) (\\d{1,5})");

  private final Map<String, LogLines.Served> byShape = new HashMap<>();

  Optional<Observation> read(String line, Span span) {
    int quote = line.indexOf('"');
    if (quote < 0) {
      return Optional.empty();
    }
    int start = Math.max(0, quote - 1);
    int nameStart = Math.min(line.indexOf(CLASS, start) + CLASS.length(), line.length());
    int nameEnd = nameStart;
    while (nameEnd < line.length() && line.charAt(nameEnd) > ' ') {
      nameEnd++;
    }
    int end = line.lastIndexOf(' ');
    boolean usual =
        start < nameStart
            && nameStart < nameEnd
            && nameEnd <= Math.min(end, nameStart + LONGEST_NAME);
    String shape = usual ? line.substring(start, nameStart) + line.substring(nameEnd, end) : "";
    LogLines.Served alike = byShape.get(shape);
    if (alike != null) {
      return Optional.of(alike.about(DomainName.of(line.substring(nameStart, nameEnd)), span));
    }
    Matcher found = QUERY.matcher(line);
    if (!found.find(start)) {
      return Optional.empty();
    }
    LogLines.Served served = served(found, span);
    if (usual && found.start() == start && found.start(2) == nameStart && found.end() <= end) {
      byShape.put(shape, served);
    }
    return Optional.of(served);
  }

  private static LogLines.Served served(Matcher found, Span span) {
    // A reply that is no longer than its query holds no record.
    boolean grew = Integer.parseInt(found.group(6)) > Integer.parseInt(found.group(3));
    return new LogLines.Served(
        DomainName.of(found.group(2)),
        new RecordType(found.group(1)),
        found.group(4),
        found.group(5).contains("ra"),
        grew,
        span);
  }
}
