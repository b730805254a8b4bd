package dev.whydns.parsers.assembly;

import static dev.whydns.parsers.assembly.Pastes.file;
import static dev.whydns.parsers.assembly.Pastes.place;
import static dev.whydns.parsers.assembly.Pastes.resolvConf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.whydns.machine.Activity;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.DeclaredUpstream;
import dev.whydns.machine.FileState;
import dev.whydns.machine.Libc;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import dev.whydns.source.Version;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SnapshotBuilderTest {
  private static final String SERVER = "nameserver 10.0.0.2\n";

  private static Snapshot build(Source... sources) {
    SnapshotBuilder builder = new SnapshotBuilder();
    Stream.of(sources).forEach(builder::add);
    return builder.build();
  }

  private static List<String> layout(Snapshot snapshot) {
    return snapshot.places().stream()
        .map(
            place ->
                place.name()
                    + " "
                    + place.all(FileState.class).stream().map(FileState::path).sorted().toList())
        .toList();
  }

  @Test
  void looseFilesAreKnownByNameOrContentAndMakeOneMachine() {
    assertThat(
            layout(
                build(
                    Source.of("roles\\web\\resolv.conf", SERVER),
                    Source.of("stdin", "hosts: files dns\n"),
                    Source.of("sos/run/systemd/resolve/resolv.conf", SERVER))))
        .containsExactly(
            "host [/etc/nsswitch.conf, /etc/resolv.conf, /run/systemd/resolve/resolv.conf]");
  }

  @Test
  void rivalsForOnePathAreGroupedByFolderInAnyOrder() {
    Source[] sources = {
      Source.of("a/resolv.conf", SERVER),
      Source.of("b/resolv.conf", SERVER),
      Source.of("b/hosts", "::1 b\n")
    };

    assertThat(layout(build(sources)))
        .containsExactly("a [/etc/resolv.conf]", "b [/etc/hosts, /etc/resolv.conf]")
        .isEqualTo(layout(build(sources[2], sources[1], sources[0])));
  }

  @Test
  void rivalsInOneFolderStandAlone() {
    assertThat(layout(build(Source.of("one", SERVER), Source.of("two", SERVER))))
        .containsExactly("one [/etc/resolv.conf]", "two [/etc/resolv.conf]");
  }

  @Test
  void transcriptsAndFilesJoinUnlessTheyShowTheSamePath() {
    Source first = Source.of("1.txt", "me@web:~$ cat /etc/resolv.conf\n" + SERVER);

    assertThat(
            layout(
                build(
                    first,
                    Source.of("2.txt", "$ cat /etc/hosts\n::1 a\n"),
                    Source.of("nsswitch.conf", "hosts: dns\n"))))
        .containsExactly("web [/etc/hosts, /etc/nsswitch.conf, /etc/resolv.conf]");
    assertThat(layout(build(first, Source.of("2.txt", first.text()))))
        .containsExactly("web [/etc/resolv.conf]", "web in 2.txt [/etc/resolv.conf]");
  }

  @Test
  void commandsInTheCommentsOfAFileDoNotMakeItATranscript() {
    String text = "# systemctl restart dnsmasq\n# dig example.com\n" + SERVER;

    assertThat(resolvConf(build(Source.of("resolv.conf", text)).places().get(0))).isEqualTo(text);
    assertThat(resolvConf(build(Source.of("stdin", text)).places().get(0))).isEqualTo(text);
  }

  static Stream<List<String>> unreadable() {
    return Stream.of(
        List.of(" \n", "is empty"),
        List.of("$ hostname\nweb\n".repeat(2_001), "limit of 2000 commands"),
        List.of("\177ELF\2\1\1\0\0\0", "is binary"),
        List.of("n\0a\0m\0e\0s\0", "UTF-16"),
        List.of("Dear all,\nthe build is green.\n", "--as KIND"),
        List.of("$ make all\nok\n", "no command whose output"));
  }

  @ParameterizedTest
  @MethodSource("unreadable")
  void unreadableSourceGetsOneErrorAndIsNotRead(List<String> textAndMessage) {
    Snapshot snapshot = build(Source.of("input", textAndMessage.get(0)));

    assertThat(snapshot.problems())
        .singleElement()
        .asString()
        .contains("error", textAndMessage.get(1));
    assertThat(snapshot.sourcesRead()).isEmpty();
    assertThat(snapshot.places()).isEmpty();
  }

  @Test
  void emptyResolvConfIsAFile() {
    assertThat(layout(build(Source.of("resolv.conf", ""))))
        .containsExactly("host [/etc/resolv.conf]");
  }

  @Test
  void statedKindOutranksTheName() {
    assertThat(layout(new SnapshotBuilder().add(Source.of("hosts", SERVER), "resolv.conf").build()))
        .containsExactly("host [/etc/resolv.conf]");
    assertThatThrownBy(() -> new SnapshotBuilder().add(Source.of("a", ""), "ini"))
        .hasMessageContaining("transcript");
  }

  @Test
  void callerStatesFactsWithoutATranscript() {
    Snapshot snapshot =
        new SnapshotBuilder()
            .node(
                "web-1",
                node ->
                    node.link("/etc/resolv.conf", "../run/resolv.conf")
                        .file("/run/resolv.conf", Source.of("generated", SERVER))
                        .absent("/etc/hosts")
                        .stopped("dnsmasq")
                        .hostname("web-1.example")
                        .address("10.0.0.7/24")
                        .address("fd00::7")
                        .environment("RES_OPTIONS", "rotate")
                        .version("glibc", "2.31"))
            .version("glibc", "2.17")
            .zone("10.0.0.2", Source.of("zone", "db.example. 60 IN A 10.0.0.5\n"))
            .down("10.0.0.3")
            .build();
    Place node = place(snapshot, "web-1");

    assertThat(resolvConf(node)).isEqualTo(SERVER);
    assertThat(file(node, "/etc/hosts")).isEqualTo("absent");
    assertThat(Activity.of(node, Program.DNSMASQ).evidence().get(0).span().text())
        .isEqualTo("dnsmasq is stopped");
    assertThat(AddressTable.of(node))
        .map(entry -> entry.network().toString())
        .containsExactly("10.0.0.0/24", "fd00::7/128");
    assertThat(Libc.glibcVersion(node).value()).contains(Version.of("2.17"));
    assertThat(snapshot.shared(DeclaredUpstream.class))
        .map(upstream -> upstream.zone().isPresent())
        .containsExactly(true, false);
  }
}
