package dev.whydns.machine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ObservedPlaceTest {
  private static final FilePath STUB = FilePath.of("/run/systemd/resolve/stub-resolv.conf");
  private static final Source TEXT = Source.of("text", "nameserver 127.0.0.53\n");

  @Test
  void fileThatWasNotSuppliedIsUnknownNotAbsent() {
    Place place = place(new FileState.Missing(FilePath.HOSTS, TEXT.whole()));

    assertThat(place.file(FilePath.HOSTS).state()).isEqualTo(Fact.State.ABSENT);
    assertThat(place.file(FilePath.RESOLV_CONF).need()).contains(new Need("cat /etc/resolv.conf"));
  }

  @Test
  void fileIsFoundUnderEitherNameOfALink() {
    Inode link = link(FilePath.RESOLV_CONF, STUB);

    assertThat(place(link, present(STUB)).file(FilePath.RESOLV_CONF).value()).contains(TEXT);
    assertThat(place(link, present(FilePath.RESOLV_CONF)).file(STUB).value()).contains(TEXT);
  }

  @Test
  void cycleOfLinksEnds() {
    Place place = place(link(FilePath.RESOLV_CONF, STUB), link(STUB, FilePath.RESOLV_CONF));

    assertThat(place.file(FilePath.RESOLV_CONF).isUnknown()).isTrue();
  }

  private static Inode link(FilePath from, FilePath to) {
    return new Inode(from, Optional.of(to), true, TEXT.whole());
  }

  private static FileState present(FilePath path) {
    return new FileState.Present(path, TEXT, Optional.empty());
  }

  private static Place place(Observation... observations) {
    return new ObservedPlace("host", Place.Kind.NODE, Optional.empty(), List.of(observations));
  }
}
