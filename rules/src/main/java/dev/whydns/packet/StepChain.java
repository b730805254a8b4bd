package dev.whydns.packet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** A sequence of steps that is joined to another in constant time. */
final class StepChain {
  static final StepChain NONE = new StepChain(List.of(), List.of());
  private static final int MOST = 10_000;

  private final List<PacketStep> own;
  private final List<StepChain> parts;

  private StepChain(List<PacketStep> own, List<StepChain> parts) {
    this.own = own;
    this.parts = parts;
  }

  static StepChain of(PacketStep step) {
    return new StepChain(List.of(step), List.of());
  }

  StepChain then(StepChain later) {
    return equals(NONE)
        ? later
        : later.equals(NONE) ? this : new StepChain(List.of(), List.of(later, this));
  }

  List<PacketStep> toList() {
    List<PacketStep> steps = new ArrayList<>();
    Deque<StepChain> pending = new ArrayDeque<>(List.of(this));
    while (!pending.isEmpty() && steps.size() < MOST) {
      StepChain next = pending.pop();
      steps.addAll(next.own);
      next.parts.forEach(pending::push);
    }
    return List.copyOf(steps);
  }
}
