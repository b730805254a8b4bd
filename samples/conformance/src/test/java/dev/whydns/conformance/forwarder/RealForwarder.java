package dev.whydns.conformance.forwarder;

import dev.whydns.conformance.Execution;
import dev.whydns.conformance.Programs;
import dev.whydns.conformance.Sandbox;
import dev.whydns.net.IpAddress;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** A running dnsmasq, unbound or BIND, inside a sandbox. */
final class RealForwarder implements AutoCloseable {
  static final String CLOSED = "UNREACHABLE []";
  static final String SILENT = "SILENCE []";

  private static final Path LOG = Path.of("/run/forwarder.log");
  private static final int MOST_POLLS = 600;

  private final Process process;

  RealForwarder(Dialect dialect) throws IOException, InterruptedException {
    Sandbox.requireInside();
    Path usr = Programs.machine().resolve("usr");
    String libraries = "LD_LIBRARY_PATH=$(echo %s/lib/*-linux-gnu)".formatted(usr);
    process =
        new ProcessBuilder(
                "sh", "-c", "%s exec %s/sbin/%s".formatted(libraries, usr, dialect.command))
            .redirectErrorStream(true)
            .redirectOutput(LOG.toFile())
            .start();
    for (int polls = 0; !isReady(dialect); polls++) {
      if (!process.isAlive() || polls == MOST_POLLS) {
        close();
        throw new IllegalStateException(
            Files.readString(Path.of(dialect.path)) + Files.readString(LOG));
      }
      Thread.sleep(100);
    }
  }

  /** BIND opens its sockets before it has loaded its zones. The others queue what comes early. */
  private static boolean isReady(Dialect dialect) throws IOException {
    return dialect == Dialect.BIND
        ? Files.readString(LOG).contains(" running\n")
        : Execution.of("ss", "-Hlnt").orThrow().contains(":53 ");
  }

  /** Returns the reply code and the sorted answer, as {@link ReplyComparison} words them. */
  String ask(String server, String name, String type, Duration patience) throws IOException {
    byte[] query =
        Message.newQuery(Record.newRecord(Name.fromString(name), Type.value(type), DClass.IN))
            .toWire();
    DatagramPacket packet = new DatagramPacket(new byte[4096], 4096);
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.connect(new InetSocketAddress(server, 53));
      socket.setSoTimeout((int) patience.toMillis());
      socket.send(new DatagramPacket(query, query.length));
      socket.receive(packet);
    } catch (PortUnreachableException closed) {
      return CLOSED;
    } catch (SocketTimeoutException silence) {
      return SILENT;
    }
    Message reply = new Message(Arrays.copyOf(packet.getData(), packet.getLength()));
    return Rcode.string(reply.getRcode())
        + " "
        + reply.getSection(Section.ANSWER).stream().map(RealForwarder::describe).sorted().toList();
  }

  private static String describe(Record record) {
    return switch (record.getType()) {
      case Type.A, Type.AAAA -> IpAddress.of(record.rdataToString()).toString();
      case Type.CNAME, Type.PTR -> Type.string(record.getType()) + " " + record.rdataToString();
      default -> Type.string(record.getType());
    };
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
