package dev.whydns.simulation.client;

import dev.whydns.net.DomainName;
import dev.whydns.simulation.Reply;
import dev.whydns.source.Evidence;
import dev.whydns.view.step.Candidate;
import dev.whydns.view.step.SearchSkipped;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists the names that a client tries, and goes through them. */
final class Search {
  /** What a reply does to the search. */
  enum Next {
    GO_ON,
    /** The other search domains are skipped, but the name is still tried as it is. */
    LEAVE_LIST,
    STOP
  }

  private Search() {}

  /** Returns glibc's order: the name as it is comes first if it has enough dots, and else last. */
  static List<Candidate> aroundList(Call call, StubConfig config) {
    return Candidate.inOrder(
        call.name(), config.search(), call.dots() >= config.settings().ndots());
  }

  /** Returns musl's order: a name with enough dots is tried only as it is. */
  static List<Candidate> listOnlyIfShort(Call call, StubConfig config) {
    return call.dots() >= config.settings().ndots()
        ? withoutList(call, config)
        : aroundList(call, config);
  }

  /** Returns the name alone, and notes that {@code ndots} has ruled out the list. */
  static List<Candidate> withoutList(Call call, StubConfig config) {
    if (!config.search().isEmpty()) {
      Stream<Evidence> option =
          config
              .settings()
              .optionSpan("ndots")
              .map(span -> new Evidence(span, "a name with this many dots is not searched for"))
              .stream();
      call.note(
          new SearchSkipped(call.name(), config.settings().ndots(), config.search()),
          Stream.concat(
                  option,
                  Stream.of(new Evidence(config.search().get(0).span(), "this list is not used")))
              .toList());
    }
    return List.of(Candidate.asIs(call.name()));
  }

  /** Tries names until a reply stops the search or cannot be predicted. */
  static List<CandidateEnded> run(
      Call call,
      List<Candidate> candidates,
      Function<DomainName, Reply> ask,
      Function<CandidateEnded, Next> judge) {
    List<CandidateEnded> all = new ArrayList<>();
    Deque<Candidate> left = new ArrayDeque<>(candidates);
    while (!left.isEmpty()) {
      Candidate candidate = left.removeFirst();
      CandidateEnded tried =
          call.walk()
              .within(
                  call.place(),
                  candidate,
                  candidate.evidence(),
                  () -> attempt(call, candidate, ask));
      all.add(tried);
      if (tried.reply().isUnknown()) {
        if (!left.isEmpty()) {
          call.note("if there is no such name, goes on to " + SearchEnded.list(left));
        }
        break;
      }
      if (candidate.domain().filter(domain -> domain.value().isRoot()).isPresent()) {
        // A "." on the list stands for the name as it is.
        left.removeIf(later -> !later.isFromSearchList());
      }
      Next next = judge.apply(tried);
      if (next != Next.GO_ON) {
        Predicate<Candidate> dropped = later -> next == Next.STOP || later.isFromSearchList();
        List<Candidate> untried = left.stream().filter(dropped).toList();
        if (left.removeIf(dropped)) {
          call.note(new SearchEnded(candidate, tried.reply(), untried), candidate.evidence());
        }
      }
    }
    return all;
  }

  private static CandidateEnded attempt(
      Call call, Candidate candidate, Function<DomainName, Reply> ask) {
    CandidateEnded tried = new CandidateEnded(candidate, ask.apply(candidate.name()));
    call.finishName();
    if (!tried.reply().isUnknown()) {
      call.note(tried, candidate.evidence());
    }
    return tried;
  }

  /** Tries names until a reply passes a test, and returns the last reply. */
  static Reply until(
      Call call,
      List<Candidate> candidates,
      Function<DomainName, Reply> ask,
      Predicate<Reply> stops) {
    return last(
        run(call, candidates, ask, tried -> stops.test(tried.reply()) ? Next.STOP : Next.GO_ON));
  }

  static Reply last(List<CandidateEnded> tried) {
    return tried.isEmpty() ? Reply.of(Reply.Kind.NXDOMAIN) : tried.get(tried.size() - 1).reply();
  }
}
