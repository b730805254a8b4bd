import org.jspecify.annotations.NullMarked;

/** Reads files, folders and archives into a snapshot. */
@NullMarked
module dev.whydns.loader {
  requires transitive dev.whydns.rules;
  requires com.fasterxml.jackson.databind;
  requires jinjava;
  requires org.apache.commons.compress;
  requires org.apache.commons.io;
  requires org.tukaani.xz;

  exports dev.whydns.loader;
}
