package dev.whydns.parsers.transcript;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Plays one line of a recording as a terminal does, with its backspaces and cursor codes. */
final class EditedLine {
  /** A code that moves the cursor along its line, or erases or inserts there. */
  private static final Pattern EDIT = Pattern.compile("\\x1b\\[(\\d{0,3})([CDGKPX@])");

  private static final int NARROWEST_TERMINAL = 60;

  /** Editing a longer line could take very long, and nobody types one. */
  private static final int LONGEST = 20_000;

  private final StringBuilder cells = new StringBuilder();
  private int cursor;
  private int rowStart;

  private EditedLine() {}

  /** Whether something in the line acts on what was printed before it. */
  static boolean isEdited(String line) {
    if (line.length() > LONGEST) {
      return false;
    }
    if (line.indexOf('\b') >= 0) {
      return true;
    }
    // grep ends each colour with a code that erases nothing.
    boolean moves = EDIT.matcher(line).results().anyMatch(code -> !code.group(2).equals("K"));
    return moves || TerminalText.ESCAPE.matcher(line).replaceAll("").strip().contains("\r");
  }

  /** Returns what is left on the screen. */
  static String shown(String line) {
    EditedLine screen = new EditedLine();
    Matcher edit = EDIT.matcher(line);
    Matcher escape = TerminalText.ESCAPE.matcher(line);
    int at = 0;
    while (at < line.length()) {
      if (edit.region(at, line.length()).lookingAt()) {
        screen.edit(edit.group(2), edit.group(1).isEmpty() ? 0 : Integer.parseInt(edit.group(1)));
        at = edit.end();
      } else if (escape.region(at, line.length()).lookingAt()) {
        at = escape.end();
      } else {
        screen.print(line.charAt(at), at + 1 < line.length() ? line.charAt(at + 1) : '\n');
        at++;
      }
    }
    return screen.cells.toString();
  }

  private void print(char c, char next) {
    if (c == '\b') {
      cursor = Math.max(rowStart, cursor - 1);
    } else if (c == '\r') {
      rowStart = wrapsBefore(next) ? cursor - 1 : rowStart;
      cursor = rowStart;
    } else if (TerminalText.INVISIBLE.indexOf(c) < 0) {
      padToCursor();
      char shown = TerminalText.BLANKS.indexOf(c) >= 0 ? ' ' : c;
      cells.replace(cursor, cursor + 1, String.valueOf(shown));
      cursor++;
    }
  }

  /** At the right edge, readline prints one character to force a new row, and then returns. */
  private boolean wrapsBefore(char next) {
    if (cursor - rowStart < NARROWEST_TERMINAL || cursor != cells.length() || next < ' ') {
      return false;
    }
    char last = cells.charAt(cursor - 1);
    boolean padding = cells.substring(cursor - 3).isBlank();
    return !padding && (last == ' ' || last == next);
  }

  private void edit(String code, int parameter) {
    int count = Math.max(1, parameter);
    padToCursor();
    switch (code) {
      case "C" -> cursor = Math.min(cursor + count, LONGEST);
      case "D" -> cursor = Math.max(rowStart, cursor - count);
      case "G" -> cursor = rowStart + count - 1;
      case "P" -> cells.delete(cursor, cursor + count);
      case "@" -> cells.insert(cursor, " ".repeat(cells.length() < LONGEST ? count : 0));
      case "X" -> blank(cursor, cursor + count);
      default -> {
        if (parameter != 0) {
          blank(rowStart, cursor + 1);
        }
        if (parameter != 1) {
          cells.setLength(cursor);
        }
      }
    }
  }

  private void blank(int from, int to) {
    for (int at = from; at < Math.min(to, cells.length()); at++) {
      cells.setCharAt(at, ' ');
    }
  }

  private void padToCursor() {
    cells.append(" ".repeat(Math.max(0, cursor - cells.length())));
  }
}
