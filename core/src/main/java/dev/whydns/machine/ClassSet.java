package dev.whydns.machine;

import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The few types of what may be a great many values, so that an absent type costs no search. */
public final class ClassSet {
  private record Numbered(int number, BitSet withSupertypes) {}

  private static final ClassValue<Numbered> TYPES =
      new ClassValue<>() {
        private final AtomicInteger count = new AtomicInteger();

        @Override
        protected Numbered computeValue(Class<?> type) {
          Numbered own = new Numbered(count.getAndIncrement(), new BitSet());
          own.withSupertypes.set(own.number);
          if (type.getSuperclass() != null) {
            own.withSupertypes.or(get(type.getSuperclass()).withSupertypes);
          }
          for (Class<?> implemented : type.getInterfaces()) {
            own.withSupertypes.or(get(implemented).withSupertypes);
          }
          return own;
        }
      };

  private static final BitSet NONE = new BitSet();

  // A set is never changed, so the thousands of owners of one class share that class's own.
  private BitSet types = NONE;

  public void addClassOf(Object value) {
    Numbered added = TYPES.get(value.getClass());
    if (types.isEmpty()) {
      types = added.withSupertypes;
    } else if (!types.get(added.number)) {
      add(added.withSupertypes);
    }
  }

  public boolean isEmpty() {
    return types.isEmpty();
  }

  void addAll(ClassSet others) {
    add(others.types);
  }

  private void add(BitSet others) {
    // Unless it is optimised, clone() is a slow call into the JVM.
    BitSet more = new BitSet(Math.max(types.length(), others.length()));
    more.or(types);
    more.or(others);
    types = more;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ClassSet that && types.equals(that.types);
  }

  @Override
  public int hashCode() {
    return types.hashCode();
  }

  public boolean hasKindOf(Class<?> type) {
    return types.get(TYPES.get(type).number);
  }
}
