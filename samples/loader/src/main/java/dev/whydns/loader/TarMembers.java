package dev.whydns.loader;

import dev.whydns.parsers.assembly.FileTree;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;

/** A tar archive, plain or compressed with gzip or xz. */
record TarMembers(String name, IOSupplier<SeekableByteChannel> bytes) implements Members {
  static final int HEADER = 512;

  private static final long ALWAYS_ALLOWED = 256L * 1024 * 1024;
  private static final int GREATEST_RATIO = 200;
  private static final int XZ_MEMORY_KIB = 256 * 1024;
  private static final int BUFFER = 64 * 1024;

  static boolean matches(byte[] start) {
    return TarArchiveInputStream.matches(start, start.length)
        || GzipCompressorInputStream.matches(start, start.length)
        || XZCompressorInputStream.matches(start, start.length);
  }

  @Override
  public void forEach(Visitor visitor) throws IOException {
    try (SeekableByteChannel channel = bytes.get();
        TarArchiveInputStream tar = new TarArchiveInputStream(unpacked(channel), "UTF-8")) {
      for (TarArchiveEntry member = tar.getNextEntry();
          member != null;
          member = tar.getNextEntry()) {
        if (tar.getBytesRead() + member.getSize() > limit(channel)) {
          throw bomb();
        }
        Optional<String> sameAs =
            member.isLink() ? Optional.of(member.getLinkName()) : Optional.empty();
        if (!visitor.visit(
            member.getName(), describe(member), sameAs, () -> CloseShieldInputStream.wrap(tar))) {
          return;
        }
      }
    }
  }

  private InputStream unpacked(SeekableByteChannel channel) throws IOException {
    InputStream in = new BufferedInputStream(Channels.newInputStream(channel), BUFFER);
    byte[] start = peek(in);
    if (GzipCompressorInputStream.matches(start, start.length)) {
      in = new BufferedInputStream(new GZIPInputStream(in, BUFFER), BUFFER);
    } else if (XZCompressorInputStream.matches(start, start.length)) {
      in =
          new BufferedInputStream(
              XZCompressorInputStream.builder()
                  .setInputStream(in)
                  .setDecompressConcatenated(true)
                  .setMemoryLimitKiB(XZ_MEMORY_KIB)
                  .get(),
              BUFFER);
    }
    start = peek(in);
    if (!TarArchiveInputStream.matches(start, start.length)) {
      throw new IOException("it is compressed, but holds no tar archive; decompress it first");
    }
    // A member's size shows a bomb early, but a header can be one too.
    return BoundedInputStream.builder()
        .setInputStream(in)
        .setMaxCount(limit(channel) + 1)
        .setOnMaxCount(
            (most, count) -> {
              throw bomb();
            })
        .get();
  }

  private static long limit(SeekableByteChannel packed) throws IOException {
    return Math.max(ALWAYS_ALLOWED, packed.size() * GREATEST_RATIO);
  }

  private IOException bomb() {
    return new ReadFailures.TooLarge(
        name
            + " unpacks to more than "
            + GREATEST_RATIO
            + " times its size, as an archive bomb does; if it is none, unpack it first");
  }

  private static byte[] peek(InputStream in) throws IOException {
    in.mark(HEADER);
    byte[] start = in.readNBytes(HEADER);
    in.reset();
    return start;
  }

  private static FileTree.Entry describe(TarArchiveEntry member) {
    if (member.isSymbolicLink()) {
      return FileTree.Entry.link(member.getLinkName());
    }
    if (member.isDirectory()) {
      return FileTree.Entry.of(FileTree.Kind.FOLDER);
    }
    return member.isFIFO() || member.isBlockDevice() || member.isCharacterDevice()
        ? FileTree.Entry.of(FileTree.Kind.SPECIAL)
        : FileTree.Entry.file(member.getRealSize(), (member.getMode() & OTHERS_READ) != 0);
  }
}
