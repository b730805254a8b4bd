package dev.whydns.view;

import dev.whydns.machine.Inode;
import dev.whydns.snapshot.Place;
import dev.whydns.source.FilePath;
import dev.whydns.source.Span;
import java.util.Optional;

/** What {@code ls -l} shows of a path at one place, with its symbolic links followed. */
public final class PathView {
  private final Place place;
  private final FilePath path;

  PathView(Place place, FilePath path) {
    this.place = place;
    this.path = path;
  }

  /** Returns the line that shows the path to be a link. */
  public Optional<Span> link() {
    return Inode.at(place, path).filter(inode -> inode.target().isPresent()).map(Inode::span);
  }

  /** Returns the path at the end of the links, which is the path itself if it is no link. */
  public FilePath target() {
    return Inode.resolve(place, path);
  }

  /** Tells whether the input lists the target. */
  public boolean isTargetListed() {
    return Inode.at(place, target()).isPresent();
  }

  /** Tells whether the links lead back to one of themselves. */
  public boolean isCircular() {
    return Inode.at(place, target()).flatMap(Inode::target).isPresent();
  }

  /** Returns the line that shows that ordinary users cannot read the target. */
  public Optional<Span> rootOnly() {
    return Inode.forRootOnly(place, path).filter(inode -> !isCircular()).map(Inode::span);
  }
}
