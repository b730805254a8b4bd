package dev.whydns.packet;

import java.util.Optional;

/** What {@code rp_filter} and {@code src_valid_mark} come to on one interface. */
record ReversePathFilter(Truth isOn, Truth isStrict, Truth usesMark) {
  private static final int STRICT = 1;
  private static final int LOOSE = 2;

  /** The kernel takes the higher of two modes. If neither is known, the filter is taken as off. */
  static ReversePathFilter of(Optional<Integer> ofAll, Optional<Integer> ofLink, Truth usesMark) {
    int mode = Math.max(ofAll.orElse(0), ofLink.orElse(0));
    if (ofAll.isPresent() && ofLink.isPresent()) {
      return new ReversePathFilter(Truth.of(mode > 0), Truth.of(mode == STRICT), usesMark);
    }
    return new ReversePathFilter(
        Truth.of(mode > 0), mode == 0 || mode >= LOOSE ? Truth.NO : Truth.MAYBE, usesMark);
  }
}
