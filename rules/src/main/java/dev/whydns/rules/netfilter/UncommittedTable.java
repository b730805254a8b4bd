package dev.whydns.rules.netfilter;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.netfilter.Ruleset;
import dev.whydns.netfilter.Table;
import dev.whydns.netfilter.TableKind;
import dev.whydns.rules.topic.DatapathTopics;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Span;
import dev.whydns.text.Prose;
import dev.whydns.view.datapath.Datapath;
import java.util.ArrayList;
import java.util.List;

/** A rules file ends a table without {@code COMMIT}, so iptables-restore does not load it. */
public final class UncommittedTable extends Diagnosis {
  static final Rule RULE =
      DatapathTopics.RULES_FILES.rule("iptables-uncommitted-table", UncommittedTable::find);

  private final TableKind table;

  private UncommittedTable(Place place, Ruleset file, Table table) {
    super(
        describe(file, table)
            .at(place)
            .fix(
                commit(table.lastLine())
                    .costing(
                        "the table's rules take effect at the next load, so read them first")));
    this.table = table.kind();
  }

  /** Returns the table that is not loaded. */
  public TableKind table() {
    return table;
  }

  private static List<UncommittedTable> find(Context context) {
    List<UncommittedTable> found = new ArrayList<>();
    for (Place place : context.snapshot().places()) {
      for (Ruleset file : Datapath.of(context.view()).rulesFiles(place)) {
        file.tables().stream()
            .filter(table -> table.commit().isEmpty() && table.span().text().startsWith("*"))
            .forEach(table -> found.add(new UncommittedTable(place, file, table)));
      }
    }
    return found;
  }

  private static boolean isMistypedCommit(Span line) {
    return Prose.nearest(line.text(), List.of("COMMIT")).isPresent();
  }

  private static Draft describe(Ruleset file, Table table) {
    boolean isLast = file.tables().get(file.tables().size() - 1).span().equals(table.span());
    String message =
        "the %s table in %s has no COMMIT, so iptables-restore loads none of its rules%s";
    return error(
            message.formatted(
                table.kind(), file.source().name(), isLast ? "" : ", nor the tables after it"))
        .about(file.source().name() + " " + table.kind())
        .citing(
            table.lastLine(),
            isMistypedCommit(table.lastLine()) ? "this is not COMMIT" : "the table ends here")
        .citing(table.span(), "the table starts here");
  }

  private static Fix commit(Span last) {
    return isMistypedCommit(last)
        ? Fix.of("change " + Prose.quote(last.text()) + " to COMMIT")
            .editing(Edit.replace(last, "COMMIT"))
        : Fix.of("add a line COMMIT after the table's last rule")
            .editing(Edit.addLinesAfter(last, "COMMIT"));
  }
}
