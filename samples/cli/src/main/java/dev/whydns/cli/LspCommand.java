package dev.whydns.cli;

import dev.whydns.lsp.LspServer;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "lsp", description = "Runs the language server on standard input and output.")
final class LspCommand implements Callable<Integer> {
  private final InputStream in;
  private final OutputStream out;

  // VS Code adds this to a server's command line.
  @SuppressWarnings("unused")
  @Option(names = "--stdio", hidden = true)
  private boolean stdio;

  LspCommand(InputStream in, OutputStream out) {
    this.in = in;
    this.out = out;
  }

  /** The protocol asks for status 1 after an exit with no shutdown. */
  @Override
  public Integer call() throws InterruptedException {
    return LspServer.serve(in, out) ? 0 : 1;
  }
}
