package dev.whydns.loader;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.whydns.source.Limit;
import dev.whydns.source.Limits;
import dev.whydns.source.Source;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;

/** Turns bytes into sources, within limits. An instance counts what one tree has given. */
final class Texts {
  private final String tree;
  private final Limits limits;
  private long total;

  Texts(String tree, Limits limits) {
    this.tree = tree;
    this.limits = limits;
  }

  /** Counts a file against the tree's limit, before it is read. */
  void reserve(long size) throws ReadFailures.TooLarge {
    total += size;
    if (total > 2L * limits.get(Limit.SOURCE_SIZE)) {
      throw new ReadFailures.TooLarge(
          tree
              + " has more than twice "
              + limits.describe(Limit.SOURCE_SIZE)
              + " bytes in files that may matter; name the folders or files to check");
    }
  }

  /** Reads a file, unless its size alone refuses it. */
  Source read(String name, Path file, OpenOption... options) throws IOException {
    long size = Files.size(file);
    requireWithinLimit(name, size);
    try (InputStream in = Files.newInputStream(file, options)) {
      // A buffer of the right size spares a dump a copy in pieces.
      ByteArrayOutputStream bytes = new ByteArrayOutputStream((int) size);
      byte[] opening = in.readNBytes(ByteOrderMark.UTF_16LE.length());
      bytes.write(opening);
      IOUtils.copyLarge(in, bytes, 0, limits.get(Limit.SOURCE_SIZE));
      requireWithinLimit(name, bytes.size());
      Charset charset = charsetOf(opening);
      return Source.of(name, bytes.toString(charset), charset);
    }
  }

  /** Reads and closes a stream. */
  Source read(String name, InputStream in) throws IOException {
    return decode(name, bytesOf(name, in));
  }

  static Source decode(String name, byte[] bytes) throws IOException {
    Charset charset = charsetOf(bytes);
    return Source.of(name, new String(bytes, charset), charset);
  }

  /** A UTF-8 byte order mark stays in the text, since the real programs stumble over it. */
  private static Charset charsetOf(byte[] opening) throws IOException {
    boolean marked =
        BOMInputStream.builder()
            .setByteArray(opening)
            .setByteOrderMarks(ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get()
            .hasBOM();
    return marked ? UTF_16 : UTF_8;
  }

  byte[] bytesOf(String name, InputStream in) throws IOException {
    try (in) {
      byte[] bytes = in.readNBytes(limits.get(Limit.SOURCE_SIZE) + 1);
      requireWithinLimit(name, bytes.length);
      return bytes;
    }
  }

  private void requireWithinLimit(String name, long size) throws ReadFailures.TooLarge {
    if (size > limits.get(Limit.SOURCE_SIZE)) {
      throw new ReadFailures.TooLarge(
          name + " is longer than " + limits.describe(Limit.SOURCE_SIZE) + " bytes");
    }
  }
}
