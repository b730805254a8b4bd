package dev.whydns.machine;

import java.util.HashSet;
import java.util.Set;

/** The few types of what may be a great many values, so that an absent type costs no search. */
public final class ClassSet {
  private final Set<Class<?>> types = new HashSet<>();

  public void addClassOf(Object value) {
    add(value.getClass());
  }

  public boolean hasKindOf(Class<?> type) {
    return types.contains(type);
  }

  private void add(Class<?> type) {
    if (!types.add(type)) {
      return;
    }
    if (type.getSuperclass() != null) {
      add(type.getSuperclass());
    }
    for (Class<?> implemented : type.getInterfaces()) {
      add(implemented);
    }
  }
}
