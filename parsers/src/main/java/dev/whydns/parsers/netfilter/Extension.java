package dev.whydns.parsers.netfilter;

import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A match module or target that a rule has loaded, and the options that it was given. */
final class Extension {
  private final Word name;
  private final Optional<OptionTable> table;
  private final List<RuleOption> options = new ArrayList<>();

  Extension(Word name, Optional<OptionTable> table) {
    this.name = name;
    this.table = table;
  }

  String name() {
    return name.text();
  }

  /** Returns its options, or nothing if they are unknown and so any option may be its own. */
  Optional<OptionTable> table() {
    return table;
  }

  List<RuleOption> options() {
    return options;
  }

  void add(RuleOption option) {
    if (table.isPresent() && has(option.name())) {
      throw new RejectedLine(option.span(), "--" + option.name() + " is given twice");
    }
    options.add(option);
  }

  Optional<RuleOption> option(String wanted) {
    for (RuleOption option : options) {
      if (option.name().equals(wanted)) {
        return Optional.of(option);
      }
    }
    return Optional.empty();
  }

  boolean has(String wanted) {
    return option(wanted).isPresent();
  }

  Optional<Word> value(String wanted) {
    return option(wanted).map(RuleOption::value);
  }

  RuleOption required(String wanted) {
    return option(wanted).orElseThrow(() -> new RejectedLine(span(), name + " needs --" + wanted));
  }

  RuleOption first() {
    if (options.isEmpty()) {
      throw new RejectedLine(span(), name + " needs an option");
    }
    return options.get(0);
  }

  Span span() {
    return options.isEmpty()
        ? name.span()
        : name.span().through(options.get(options.size() - 1).span());
  }
}
