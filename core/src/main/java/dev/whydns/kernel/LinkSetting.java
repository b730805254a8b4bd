package dev.whydns.kernel;

import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Observation;
import dev.whydns.source.Span;
import java.util.List;

/**
 * A setting that each interface has under net.ipv4.conf.
 *
 * @param link an interface, or {@code all}
 */
public record LinkSetting(Key key, String link, int value, Span span) implements Observation {
  public static final Need COMMAND = new Need("sysctl -a -r '\\.(rp_filter|src_valid_mark)$'");

  /** The settings of reverse-path filtering. */
  public enum Key {
    RP_FILTER,
    SRC_VALID_MARK
  }

  @Override
  public Object subject() {
    return List.of(key, link);
  }
}
