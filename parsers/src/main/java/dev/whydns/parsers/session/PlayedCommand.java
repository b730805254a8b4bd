package dev.whydns.parsers.session;

import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.shell.Command;
import dev.whydns.source.Source;
import dev.whydns.source.Span;

/**
 * One simple command of a command line, with everything around it worked out.
 *
 * @param plumbing what happens to its input and output
 * @param span the whole command line
 */
record PlayedCommand(Command command, Shell shell, boolean root, Plumbing plumbing, Span span) {
  /** Stands for the command that an image runs when it is given none. */
  static final String ENTRY_POINT = "(entry point)";

  String program() {
    return command.program();
  }

  PlaceDraft place() {
    return shell.place();
  }

  Invocation invocation(Source output) {
    return new Invocation(
        command.argv(), plumbing.filter(), output, span, plumbing.input(), place(), root);
  }
}
