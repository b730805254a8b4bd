package dev.whydns.machine;

import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One kind of value that is dear to derive. Each is kept for as long as the snapshot or place that
 * it was derived from lives. A derivation may itself use a memo.
 *
 * @param <V> an immutable value, since threads share it
 */
public final class Memo<V> {

  /** What one snapshot or place remembers. */
  public static final class Store {
    private final Map<Object, Object> values = new ConcurrentHashMap<>();
  }

  private static final class Slot {
    private final Memo<?> memo;
    private final Object key;

    Slot(Memo<?> memo, Object key) {
      this.memo = memo;
      this.key = key;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Slot that && memo.equals(that.memo) && key.equals(that.key);
    }

    @Override
    public int hashCode() {
      return 31 * memo.hashCode() + key.hashCode();
    }
  }

  /** Returns the one value of a snapshot. */
  public V in(Snapshot snapshot, Supplier<V> derive) {
    return snapshot instanceof AssembledSnapshot own ? get(own.memos, this, derive) : derive.get();
  }

  /** Returns a snapshot's value for a key. A snapshot must have only so many keys. */
  public V in(Snapshot snapshot, Object key, Supplier<V> derive) {
    return snapshot instanceof AssembledSnapshot own
        ? get(own.memos, new Slot(this, key), derive)
        : derive.get();
  }

  /** Returns the value that follows from a place and its node alone. */
  public V at(Place place, Supplier<V> derive) {
    return place instanceof ObservedPlace own ? get(own.memos, this, derive) : derive.get();
  }

  @SuppressWarnings("unchecked") // Only this memo stores under its slots.
  private V get(Store store, Object slot, Supplier<V> derive) {
    Object value = store.values.get(slot);
    if (value == null) {
      V derived = derive.get();
      value = Objects.requireNonNullElse(store.values.putIfAbsent(slot, derived), derived);
    }
    return (V) value;
  }
}
