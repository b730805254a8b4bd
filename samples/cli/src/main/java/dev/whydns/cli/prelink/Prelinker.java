package dev.whydns.cli.prelink;

import com.google.common.collect.Sets;
import dev.whydns.cli.PlainComparators;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Rewrites the command's jar for a quick start. Lambdas, and records' equals and hashCode, become
 * plain code: the JVM would link each at its first use, and a check uses thousands once.
 */
public final class Prelinker {
  /** Where a class file gives its version. */
  private static final int MAJOR_VERSION = 6;

  private static final String COMPARATOR = Type.getInternalName(Comparator.class);
  private static final List<Method> STAND_INS =
      Stream.of(PlainComparators.class.getDeclaredMethods()).map(Method::getMethod).toList();

  private final List<LambdaTable> tables = new ArrayList<>();
  private final Map<LambdaTable.Shape, LambdaTable> filling = new HashMap<>();

  private Prelinker() {}

  /** Rewrites whydns's classes in the jar that is named. */
  public static void main(String[] arguments) throws IOException {
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(arguments[0]))) {
      rewrite(jar.getPath("/"));
    }
  }

  static void rewrite(Path root) throws IOException {
    List<Path> all;
    try (Stream<Path> found = Files.walk(root)) {
      all = found.filter(file -> file.toString().endsWith(".class")).sorted().toList();
    }
    List<Path> files =
        all.stream().filter(file -> isOwnClass(root.relativize(file).toString())).toList();
    // The build's fixed time keeps the jar reproducible.
    FileTime time = Files.getLastModifiedTime(files.get(0));
    List<ClassNode> classes = new ArrayList<>();
    for (Path file : files) {
      ClassNode host = new ClassNode();
      new ClassReader(Files.readAllBytes(file)).accept(host, ClassReader.EXPAND_FRAMES);
      classes.add(host);
    }
    LazyConstants.rewrite(classes);
    Prelinker prelinker = new Prelinker();
    for (ClassNode host : classes) {
      // The tables of lambdas serve all packages.
      host.access |= Opcodes.ACC_PUBLIC;
      LambdaBodies bodies = new LambdaBodies(host);
      List.copyOf(host.methods).forEach(method -> prelinker.link(host, bodies, method));
      write(host, root, time);
    }
    for (LambdaTable table : prelinker.tables) {
      write(table.finish(), root, time);
    }
    for (Path file : Sets.difference(new LinkedHashSet<>(all), Set.copyOf(files))) {
      raiseVersion(file, time);
    }
  }

  /**
   * JDK 17 cannot link a class from before Java 6 when it makes an archive, and crashes on such a
   * class of the boot class path. Java 6 asks nothing more of a class.
   */
  private static void raiseVersion(Path file, FileTime time) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
    if (bytes.getShort(MAJOR_VERSION) < Opcodes.V1_6) {
      write(bytes.putShort(MAJOR_VERSION, (short) Opcodes.V1_6).array(), file, time);
    }
  }

  /** The private copy of dnsjava stays as its authors built it. */
  static boolean isOwnClass(String file) {
    return file.startsWith("dev") && file.endsWith(".class") && !file.contains("shaded");
  }

  private void link(ClassNode host, LambdaBodies bodies, MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction instanceof InvokeDynamicInsnNode site) {
        link(host, bodies, method, site);
      } else if (instruction instanceof MethodInsnNode call && call.owner.equals(COMPARATOR)) {
        standIn(call).ifPresent(plain -> method.instructions.set(call, plain));
      }
    }
  }

  private void link(
      ClassNode host, LambdaBodies bodies, MethodNode method, InvokeDynamicInsnNode site) {
    boolean inRecord = site.bsm.getOwner().equals("java/lang/runtime/ObjectMethods");
    if (LambdaBodies.isPlainLambda(site)) {
      LambdaTable table = tableFor(LambdaTable.Shape.of(site));
      method.instructions.insert(site, table.add(host, bodies, site));
      method.instructions.remove(site);
    } else if (inRecord && site.name.equals("equals")) {
      new RecordMethods(method, site).writeEquals();
    } else if (inRecord && site.name.equals("hashCode")) {
      new RecordMethods(method, site).writeHashCode();
    }
  }

  private LambdaTable tableFor(LambdaTable.Shape shape) {
    LambdaTable table = filling.get(shape);
    if (table == null || table.isFull()) {
      table = new LambdaTable(shape, tables.size());
      tables.add(table);
      filling.put(shape, table);
    }
    return table;
  }

  private static Optional<MethodInsnNode> standIn(MethodInsnNode call) {
    String descriptor =
        call.getOpcode() == Opcodes.INVOKESTATIC
            ? call.desc
            : "(L" + COMPARATOR + ";" + call.desc.substring(1);
    String owner = Type.getInternalName(PlainComparators.class);
    return Optional.of(new MethodInsnNode(Opcodes.INVOKESTATIC, owner, call.name, descriptor))
        .filter(plain -> STAND_INS.contains(new Method(plain.name, plain.desc)));
  }

  private static void write(ClassNode type, Path root, FileTime time) throws IOException {
    ClassWriter bytes = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(bytes);
    write(bytes.toByteArray(), root.resolve(type.name + ".class"), time);
  }

  private static void write(byte[] bytes, Path file, FileTime time) throws IOException {
    Files.write(file, bytes);
    Files.getFileAttributeView(file, BasicFileAttributeView.class).setTimes(time, time, time);
  }
}
