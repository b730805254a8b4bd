package dev.whydns.simulation.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.kubernetes.Pod;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.Note;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import dev.whydns.trace.Decision;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Step;
import dev.whydns.zone.DnsRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code autopath}: walks the client's search list on the server, and answers with an alias. */
record AutopathPlugin(Directive line, Setting setting) implements Plugin {
  @Override
  public Reply serve(Question question, PluginCall call) {
    if (line.arguments().isEmpty()) {
      return call.next(question);
    }
    Word source = line.arguments().get(line.arguments().size() - 1);
    Zones zones = setting.zones(line.arguments().subList(0, line.arguments().size() - 1));
    if (!zones.hold(question.name())) {
      return call.outside(line, zones, question);
    }
    boolean byPlugin = source.text().startsWith("@");
    List<DomainName> search =
        new ArrayList<>(source.is("@kubernetes") ? podSearch(question.name(), call) : List.of());
    if (byPlugin && (search.isEmpty() || !question.name().isIn(search.get(0)))) {
      return call.pass(
          line, question, "the name is not under the first search domain of a verified pod");
    }
    Fact<ResolvConf> file =
        setting.resolvConf(
            byPlugin ? new Word(FilePath.RESOLV_CONF.toString(), source.span()) : source);
    call.walk()
        .use(file)
        .ifPresent(
            conf -> search.addAll(Located.values(ResolvReader.coreDns().read(conf).search())));
    if (file.isUnknown() && !byPlugin) {
      return call.undecided(line, "the search list is not known", file.need().orElseThrow());
    }
    search.add(DomainName.ROOT);
    return question.name().isIn(search.get(0)) && search.size() > 1
        ? walk(question, search, call)
        : call.pass(line, question, "the name is not under the first search domain");
  }

  private Reply walk(Question question, List<DomainName> search, PluginCall call) {
    List<String> labels = question.name().labels();
    DomainName base =
        DomainName.of(
            String.join(".", labels.subList(0, labels.size() - search.get(0).labelCount())));
    if (base.isRoot()) {
      return call.undecided(line, "autopath's reply to the search domain itself is not modelled");
    }
    List<Reply> misses = new ArrayList<>();
    for (DomainName domain : search) {
      DomainName name = base.under(domain);
      Reply reply =
          call.walk()
              .within(
                  call.place(),
                  new Note("autopath tries " + name.absolute()),
                  List.of(PluginCall.at(line, "this walks the search list")),
                  () -> call.next(question.withName(name)));
      if (reply.is(Reply.Kind.NOERROR) && reply.isAnswer() && !name.equals(question.name())) {
        return reply.withRecords(
            Stream.concat(
                    Stream.of(DnsRecord.of(question.name(), RecordType.CNAME, name)),
                    reply.records().stream())
                .toList());
      }
      if (!reply.is(Reply.Kind.NXDOMAIN) && !isUnwritten(reply, call)) {
        // The plugin panics if the next one wrote nothing.
        return reply.is(Reply.Kind.SILENCE) ? PluginCall.own(Reply.Kind.SERVFAIL) : reply;
      }
      misses.add(reply);
    }
    return misses.get(0);
  }

  /**
   * A failure code that a plugin returns without an error does not end the walk, as one from
   * upstream does.
   */
  private static boolean isUnwritten(Reply reply, PluginCall call) {
    List<Step> steps = call.walk().steps();
    Decision last = steps.get(steps.size() - 1).decision();
    boolean own =
        last instanceof CoreDnsSteps.Kept
            || (last instanceof CoreDnsSteps.Replied replied && !replied.plugin().name().is("acl"));
    return own && reply.outcome() == Outcome.FAILED && !reply.isLost();
  }

  private List<DomainName> podSearch(DomainName name, PluginCall call) {
    Place sender = call.exchange().request().sender();
    Optional<Pod> pod =
        Pod.of(sender)
            .filter(
                found ->
                    !Network.sharesHostNetwork(sender)
                        && !call.exchange().request().local().address().isLoopback());
    return setting.block().directives("kubernetes").stream()
        .filter(plugin -> Setting.has(plugin, "pods", "verified") && pod.isPresent())
        .flatMap(plugin -> setting.zones(plugin.arguments()).match(name).stream())
        .flatMap(
            zone ->
                Stream.of(
                    DomainName.of(pod.orElseThrow().namespace() + ".svc").under(zone),
                    DomainName.of("svc").under(zone),
                    zone))
        .toList();
  }
}
