package dev.whydns.machine;

import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;

/**
 * The few settings that matter of a program which stands between a lookup and DNS.
 *
 * @param instance what tells several of one program apart, such as a tunnel's device
 */
public record ProgramSettings(Owner owner, String instance, List<Entry> entries, Span span)
    implements Observation {
  /** Whose settings these are. */
  public enum Owner {
    /** Those of the hosts cache, by the keys of nscd.conf. */
    NSCD,
    /** A lookup past nscd. The instance is the name, and each address an {@code answer}. */
    PAST_NSCD,
    /** Each key is in lower case, after its section and a dot. */
    WSL,
    /** Each word of a resolver directive is a {@code resolver}. */
    NGINX,
    /** One entry: {@code running} or {@code stopped}. */
    TAILSCALE,
    /** Each nameserver is a {@code DNS}. */
    WG_QUICK
  }

  /** A key and one of its values. */
  public record Entry(String key, Word value) {}

  public static List<ProgramSettings> at(Place place, Owner owner) {
    return place.all(ProgramSettings.class).stream().filter(it -> it.owner == owner).toList();
  }

  /** Returns the values of a key at a place, in the order in which they are shown. */
  public static List<Word> values(Place place, Owner owner, String key) {
    return at(place, owner).stream().flatMap(settings -> settings.values(key).stream()).toList();
  }

  public List<Word> values(String key) {
    return entries.stream().filter(entry -> entry.key.equals(key)).map(Entry::value).toList();
  }

  @Override
  public Object subject() {
    return List.of(owner, instance);
  }
}
