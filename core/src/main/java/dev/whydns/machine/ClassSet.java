package dev.whydns.machine;

import java.util.ArrayList;
import java.util.List;

/** The few classes of what may be a great many values, so that an absent type costs no search. */
public final class ClassSet {
  private final List<Class<?>> classes = new ArrayList<>();

  public void addClassOf(Object value) {
    if (classes.lastIndexOf(value.getClass()) < 0) {
      classes.add(value.getClass());
    }
  }

  public boolean hasKindOf(Class<?> type) {
    for (Class<?> each : classes) {
      if (type.isAssignableFrom(each)) {
        return true;
      }
    }
    return false;
  }
}
