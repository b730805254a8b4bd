package dev.whydns.windows;

import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.source.Span;
import dev.whydns.symptom.Symptom;
import java.util.List;
import java.util.Optional;

/** A lookup that a Windows program was seen to make. */
public final class WindowsLookup implements Symptom {
  /** How the lookup ended. */
  public static final class Result {
    public static final Result ANSWERED = new Result("resolves");
    public static final Result NXDOMAIN = new Result("is told that there is no");
    public static final Result SERVER_FAILED = new Result("gets a server failure for");
    public static final Result TIMED_OUT = new Result("times out on");
    public static final Result NO_SERVERS = new Result("has no DNS server to ask for");

    /** The program does not say why. */
    public static final Result FAILED = new Result("cannot resolve");

    private final String verb;

    private Result(String verb) {
      this.verb = verb;
    }

    @Override
    public String toString() {
      return verb;
    }
  }

  private final String name;
  private final String program;
  private final Optional<IpAddress> server;
  private final Result result;
  private final Span span;

  public WindowsLookup(
      String name, String program, Optional<IpAddress> server, Result result, Span span) {
    this.name = name;
    this.program = program;
    this.server = server;
    this.result = result;
    this.span = span;
  }

  /** Returns the name as it was typed. */
  public String name() {
    return name;
  }

  public String program() {
    return program;
  }

  /** Returns the server, if the command named it or printed it. */
  public Optional<IpAddress> server() {
    return server;
  }

  public Result result() {
    return result;
  }

  @Override
  public Span span() {
    return span;
  }

  public DomainName domainName() {
    return DomainName.of(name);
  }

  /** Tells whether the program asked Windows' resolver. nslookup has one of its own. */
  public boolean usesSystemResolver() {
    return !program.equals("nslookup");
  }

  /** Tells whether a server is known to have replied. */
  public boolean gotReply() {
    return result == Result.ANSWERED || result == Result.NXDOMAIN || result == Result.SERVER_FAILED;
  }

  @Override
  public boolean isFailure() {
    return result != Result.ANSWERED;
  }

  @Override
  public Object subject() {
    return List.of(WindowsLookup.class, name, program, server);
  }

  @Override
  public String describe() {
    return program + " " + result + " " + name;
  }
}
