package dev.whydns.simulation.client;

import dev.whydns.machine.ProgramSettings;
import dev.whydns.net.Endpoint;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.Word;
import dev.whydns.view.server.Upstream;
import java.util.ArrayList;
import java.util.List;

/** nginx's own resolver. It reads none of the machine's files, and asks for the name as it is. */
final class NginxResolver {
  private static final Need DIRECTIVE = new Need("nginx -T");
  private static final int TIMEOUT_SECONDS = 30;

  private NginxResolver() {}

  static Result resolve(Call call) {
    List<Word> words =
        ProgramSettings.values(call.place(), ProgramSettings.Owner.NGINX, "resolver");
    List<Upstream> servers = new ArrayList<>();
    for (Word word : words) {
      Endpoint.parse(word.text(), Endpoint.DNS_PORT)
          .map(server -> Upstream.of(server, new Evidence(word.span(), "nginx asks this server")))
          .ifPresent(servers::add);
    }
    List<Upstream> asked = call.lookup().server().map(Upstream::of).map(List::of).orElse(servers);
    if (asked.isEmpty()) {
      return call.undecided("no resolver directive with an address is shown", DIRECTIVE);
    }
    List<RecordType> types = new ArrayList<>(call.types());
    for (RecordType type : call.lookup().type().isEmpty() ? Call.BOTH : List.<RecordType>of()) {
      String off = type.equals(RecordType.A) ? "ipv4=off" : "ipv6=off";
      if (types.size() > 1 && words.stream().anyMatch(word -> word.is(off))) {
        types.remove(type);
      }
    }
    call.mayCost((long) asked.size() * types.size(), TIMEOUT_SECONDS);
    List<Reply> replies = types.stream().map(type -> ask(call, asked, type)).toList();
    // An error for either family fails the name.
    Reply failed =
        replies.stream()
            .filter(it -> !it.is(Reply.Kind.NOERROR))
            .findFirst()
            .orElse(Replies.joined(replies));
    return Result.of(failed, types);
  }

  /** The servers take turns, so this starts at the first. Only silence leads to the next. */
  private static Reply ask(Call call, List<Upstream> servers, RecordType type) {
    Reply reply = Reply.of(Reply.Kind.SILENCE);
    for (int at = 0; at < servers.size() && reply.isLost(); at++) {
      reply = call.ask(servers.get(at), new Question(call.name(), type, false));
    }
    return reply;
  }
}
