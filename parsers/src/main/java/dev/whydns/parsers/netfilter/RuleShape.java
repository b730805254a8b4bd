package dev.whydns.parsers.netfilter;

import dev.whydns.source.Span;
import dev.whydns.text.Latin1;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An {@code -A} line, less the parts that cannot make it wrong: counters, its chain, quoted
 * comments and IPv4 addresses. A large dump has a few dozen shapes, so only the first line of each
 * has to be read in full. One instance takes the shape of line after line.
 */
final class RuleShape {
  private static final byte[] APPEND = Latin1.bytesOf("-A ");
  private static final byte[] COMMENT = Latin1.bytesOf(" -m comment --comment ");
  private static final byte HOLE = '\n';

  /** The line, which is then cut down to its shape in place. */
  private byte[] form = new byte[0];

  private int length;
  private int hash;
  private String chain = "";
  private String lastWord = "";
  private int lastWordStart;

  /** Takes a line of ASCII. Returns false for one that iptables-save would not have written. */
  @SuppressWarnings("deprecation") // ASCII has no high byte to lose, and an array is read faster.
  boolean take(Span line) {
    int end = line.length();
    if (form.length < end) {
      form = new byte[2 * end];
    }
    String text = line.source().text();
    text.getBytes(line.start(), line.end(), form, 0);
    int command = form[0] == '[' ? blankAfter(0, end) + 1 : 0;
    int name = command + APPEND.length;
    int options = blankAfter(name, end);
    if (options >= end
        || !standsBefore(APPEND, name)
        || (command > 0 && Values.counters(line.part(0, command - 1).text()).isEmpty())) {
      return false;
    }
    chain = text.substring(line.start() + name, line.start() + options);
    int last = end;
    while (form[last - 1] != ' ') {
      last--;
    }
    boolean jumps =
        form[last - 4] == ' '
            && form[last - 3] == '-'
            && (form[last - 2] == 'j' || form[last - 2] == 'g');
    lastWordStart = jumps ? last : end;
    lastWord = jumps ? text.substring(line.start() + last, line.end()) : "";
    return takeOptions(options, lastWordStart);
  }

  String chain() {
    return chain;
  }

  /** Returns the value of a final {@code -j} or {@code -g}, or else nothing. */
  String lastWord() {
    return lastWord;
  }

  /** Makes the last word a part of the shape, as a target is and a chain's name is not. */
  void keepLastWord() {
    System.arraycopy(form, lastWordStart, form, length, lastWord.length());
    length += lastWord.length();
    hash += lastWord.hashCode();
  }

  RuleShape copy() {
    RuleShape copy = new RuleShape();
    copy.form = Arrays.copyOf(form, length);
    copy.length = length;
    copy.hash = hash;
    return copy;
  }

  private boolean takeOptions(int start, int end) {
    byte[] bytes = form;
    int count = 0;
    int sum = 0;
    boolean quoted = false;
    for (int at = start; at < end; at++) {
      byte c = bytes[at];
      if (c == '\\') {
        return false;
      } else if (c == '"') {
        if (!quoted && standsBefore(COMMENT, count)) {
          at = closingQuote(at + 1, end);
          if (at < 0) {
            return false;
          }
        }
        quoted = true;
      } else if (c <= '9' && c >= '0' && bytes[count - 1] == ' ') {
        int after = afterAddress(at, end);
        if (after > at) {
          at = after - 1;
          c = HOLE;
        }
      }
      bytes[count++] = c;
      sum = (sum << 5) - sum + c;
    }
    length = count;
    hash = sum;
    return true;
  }

  private boolean standsBefore(byte[] words, int end) {
    return end >= words.length
        && Arrays.equals(form, end - words.length, end, words, 0, words.length);
  }

  /** Returns -1 if there is none, or it may be escaped. */
  private int closingQuote(int start, int end) {
    byte[] bytes = form;
    for (int at = start; at < end; at++) {
      byte c = bytes[at];
      if (c == '"' || c == '\\') {
        return c == '"' ? at : -1;
      }
    }
    return -1;
  }

  private int blankAfter(int start, int end) {
    byte[] bytes = form;
    int at = start;
    while (at < end && bytes[at] != ' ') {
      at++;
    }
    return at;
  }

  /** Returns the end of a plain IPv4 address that starts here, or else -1. */
  private int afterAddress(int start, int end) {
    byte[] bytes = form;
    int dots = 0;
    int value = -1;
    int at = start;
    for (; at < end; at++) {
      byte c = bytes[at];
      if (c >= '0' && c <= '9' && value != 0 && value <= 25) {
        value = Math.max(value, 0) * 10 + c - '0';
      } else if (c == '.' && value >= 0 && value <= 255) {
        dots++;
        value = -1;
      } else if (c == ' ' || c == '/' || c == ':') {
        break;
      } else {
        return -1;
      }
    }
    return dots == 3 && value >= 0 && value <= 255 ? at : -1;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RuleShape that
        && Arrays.equals(form, 0, length, that.form, 0, that.length);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
