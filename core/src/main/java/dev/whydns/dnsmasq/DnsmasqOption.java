package dev.whydns.dnsmasq;

import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.List;

/** An option of dnsmasq, from a file or its command line. One without a value has an empty one. */
public record DnsmasqOption(String name, Word value, Span span) {
  /** Returns the value split at commas. */
  public List<Word> values() {
    return pieces(',').stream().filter(piece -> !piece.text().isEmpty()).toList();
  }

  /** Returns the texts of {@link #values}. */
  public List<String> texts() {
    return values().stream().map(word -> word.text().strip()).toList();
  }

  /** Returns the value split at a character, with the empty pieces. */
  private List<Word> pieces(char separator) {
    List<Word> pieces = new ArrayList<>();
    String text = value.text();
    int from = 0;
    for (int at = 0; at <= text.length(); at++) {
      if (at == text.length() || text.charAt(at) == separator) {
        while (from < at && text.charAt(from) == ' ') {
          from++;
        }
        pieces.add(value.part(from, at));
        from = at + 1;
      }
    }
    return pieces;
  }

  @Override
  public String toString() {
    return value.text().isEmpty() ? name : name + "=" + value;
  }
}
