package dev.whydns.coredns.instance;

import dev.whydns.net.DomainName;
import dev.whydns.snapshot.Observation;
import dev.whydns.source.FilePath;
import dev.whydns.zone.ZoneFile;
import java.util.List;

/**
 * A zone file as the {@code file} plugin reads it for one origin.
 *
 * @param whole false if the text holds something that whydns could not read
 */
public record ServedZone(FilePath path, DomainName origin, ZoneFile zone, boolean whole)
    implements Observation {
  @Override
  public Object subject() {
    return List.of(ServedZone.class, path, origin);
  }
}
