package dev.whydns.rules.topic;

import com.google.common.collect.Iterables;
import dev.whydns.hosts.HostsFile;
import dev.whydns.machine.Inode;
import dev.whydns.machine.ProgramSettings;
import dev.whydns.nss.NsswitchConf;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolved.ResolvedConf;
import dev.whydns.resolved.state.ResolvedStatus;
import dev.whydns.snapshot.Place;
import dev.whydns.source.FilePath;
import dev.whydns.symptom.SeenLookup;
import java.util.function.Predicate;

/** What the rules about resolv.conf, nsswitch.conf and the hosts file look at. */
public final class HostTopics {
  public static final Topic RESOLV_CONF = Topic.of(ResolvConf.class);
  public static final Topic SEEN_LOOKUPS = Topic.of(SeenLookup.class);
  public static final Topic PODS_OR_CONTAINERS =
      Topic.anyPlace(place -> place.kind() != Place.Kind.NODE);
  public static final Topic LINKS_AND_MODES = Topic.of(Inode.class);

  /** A resolv.conf, or something that one is generated from. */
  public static final Topic EFFECTIVE_RESOLV_CONF =
      Topic.of(ResolvConf.class, Inode.class, ResolvedConf.class, ResolvedStatus.class)
          .or(PODS_OR_CONTAINERS);

  public static final Topic NO_RESOLV_CONF =
      Topic.anyPlace(place -> place.file(FilePath.RESOLV_CONF).isAbsent());

  public static final Topic CLOSED_PORT =
      anyLookup(seen -> seen.result() == SeenLookup.Result.PORT_CLOSED);

  /** A lookup that worked, which a rule can compare with others or with the model. */
  public static final Topic ANSWERS = anyLookup(seen -> !seen.isFailure());

  public static final Topic ANSWERS_FOR_ROOT = anyLookup(seen -> !seen.isFailure() && seen.root());

  public static final Topic PROGRAM_SETTINGS = Topic.of(ProgramSettings.class);
  public static final Topic NSSWITCH = Topic.of(NsswitchConf.class);
  public static final Topic HOSTS_FILE = Topic.of(HostsFile.class);
  public static final Topic EFFECTIVE_HOSTS_FILE = HOSTS_FILE.or(PODS_OR_CONTAINERS);

  private HostTopics() {}

  public static Topic anyLookup(Predicate<SeenLookup> test) {
    return Topic.anyPlace(place -> Iterables.any(place.all(SeenLookup.class), test::test));
  }
}
