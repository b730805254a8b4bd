package dev.whydns.simulation.forwarder;

import dev.whydns.forwarder.AddressList;
import dev.whydns.forwarder.AnswerFilter;
import dev.whydns.forwarder.ForwardZone;
import dev.whydns.forwarder.Forwarder;
import dev.whydns.forwarder.NameGroup;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.snapshot.Assumption;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.symptom.ServerComplaint;
import dev.whydns.view.step.Withheld;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a forwarder makes of an upstream's reply: it validates it, and filters its addresses. */
record Screening(Visit visit, Question question) {
  private static final String FILTERS = "this filters the addresses in answers";

  /** Top-level domains in private use. The signed root proves that they do not exist. */
  private static final Set<String> UNDELEGATED =
      Set.of(
          "consul",
          "corp",
          "home",
          "internal",
          "intranet",
          "lan",
          "local",
          "localdomain",
          "private",
          "test");

  Reply screen(Reply upstream) {
    if (!upstream.isConclusive() && !upstream.isUnknown()) {
      return upstream;
    }
    if (failsValidation(upstream)) {
      return Reply.of(Reply.Kind.SERVFAIL);
    }
    Reply reply = upstream;
    for (AnswerFilter filter : visit.settings().filters()) {
      if (filter.exempt().stream().noneMatch(question.name()::isIn)) {
        reply = apply(filter, reply);
      }
    }
    return reply;
  }

  private boolean failsValidation(Reply upstream) {
    DomainName name = question.name();
    Optional<Forwarder.Validation> validation =
        visit
            .settings()
            .validation()
            .filter(it -> it.exempt().stream().noneMatch(names -> names.matches(name)));
    if (validation.isEmpty()) {
      return false;
    }
    Evidence setting =
        new Evidence(validation.get().span(), "it validates DNSSEC by these settings");
    ForwardZone zone =
        NameGroup.fitting(name, visit.settings().forwardZones(), ForwardZone::names).get(0);
    String top = name.isRoot() ? "" : name.labels().get(name.labelCount() - 1);
    boolean servedPrivately =
        upstream.isAnswer()
            || isLoggedAsBogus()
            || (!zone.names().equals(NameGroup.ALL) && !zone.servers().isEmpty());
    if (UNDELEGATED.contains(top) && servedPrivately) {
      visit.withhold(
          Withheld.Cause.VALIDATION,
          name,
          Optional.empty(),
          "rejects answers under ."
              + top
              + " as forged, because the signed root zone has no such domain",
          setting,
          new Evidence(zone.span(), "these servers give those answers"));
      return true;
    }
    visit.walk().assume(Assumption.SIGNATURES_VALID);
    visit.mayWithhold(
        Withheld.Cause.VALIDATION,
        name,
        "rejects the answer for " + name + " if it fails DNSSEC validation",
        setting);
    return false;
  }

  private boolean isLoggedAsBogus() {
    return visit.place().all(ServerComplaint.class).stream()
        .filter(complaint -> complaint.zone().filter(question.name()::isIn).isPresent())
        .anyMatch(complaint -> complaint.meaning().contains("DNSSEC"));
  }

  private Reply apply(AnswerFilter filter, Reply reply) {
    boolean v6 = question.type().equals(RecordType.AAAA);
    boolean forOtherFamily =
        filter.addresses().includeAll(!v6) && !filter.addresses().includeAll(v6);
    if (reply.isUnknown() && question.type().isAddress() && !forOtherFamily) {
      String what =
          "keeps back the address of " + question.name() + " if it is one that it filters";
      visit.mayWithhold(
          Withheld.Cause.FILTER, question.name(), what, new Evidence(filter.span(), FILTERS));
    }
    List<IpAddress> caught = new ArrayList<>();
    for (IpAddress address : reply.addresses()) {
      Optional<Boolean> filtered = filter.addresses().include(visit.place(), address);
      if (filtered.isEmpty()) {
        return visit.undecided(
            "it is not known whether " + address + " is filtered", Optional.empty(), filter.span());
      }
      if (filtered.get()) {
        caught.add(address);
      }
    }
    if (caught.isEmpty()) {
      return reply;
    }
    Span line =
        filter.addresses() instanceof AddressList list
            ? list.judge(visit.place(), caught.get(0)).orElseThrow().span()
            : filter.span();
    String what = "keeps back the address %s that its upstream gives for %s";
    visit.withhold(
        Withheld.Cause.FILTER,
        question.name(),
        Optional.of(caught.get(0)),
        what.formatted(caught.get(0), question.name()),
        new Evidence(line, FILTERS));
    return switch (filter.effect()) {
      case RECORD_DROPPED ->
          reply.withRecords(
              reply.records().stream()
                  .filter(it -> it.address().filter(caught::contains).isEmpty())
                  .toList());
      case EMPTIED -> Reply.answer(List.of());
      case NXDOMAIN -> Reply.of(Reply.Kind.NXDOMAIN);
      case SERVFAIL -> Reply.of(Reply.Kind.SERVFAIL);
      case IGNORED -> Reply.of(Reply.Kind.SILENCE);
    };
  }
}
