package dev.whydns.cli.prelink;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Tells which classes of a folder the JVM initialises for one of them, when that comes first. */
public final class InitialisationOrder {
  private static final Set<String> begun = new HashSet<>();

  private final Path folder;
  private final Map<String, byte[]> marked = new HashMap<>();
  private final Map<String, Set<String>> needs = new HashMap<>();

  InitialisationOrder(Path folder) {
    this.folder = folder;
  }

  /** Each class calls this before its own initialiser. */
  public static void begin(String name) {
    begun.add(name);
  }

  Set<String> neededBy(String name) {
    return needs.computeIfAbsent(name, this::initialiseAfresh);
  }

  private Set<String> initialiseAfresh(String first) {
    ClassLoader fresh =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals(InitialisationOrder.class.getName()) || !Files.exists(fileOf(name))) {
              return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            byte[] bytes = marked.computeIfAbsent(name, InitialisationOrder.this::mark);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
          }
        };
    begun.clear();
    try {
      Class.forName(first, true, fresh);
    } catch (ClassNotFoundException missing) {
      throw new AssertionError(missing);
    }
    begun.remove(first);
    return Set.copyOf(begun);
  }

  private Path fileOf(String name) {
    return folder.resolve(name.replace('.', '/') + ".class");
  }

  private byte[] mark(String name) {
    ClassNode type = new ClassNode();
    try {
      new ClassReader(Files.readAllBytes(fileOf(name))).accept(type, 0);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
    if (type.methods.stream().noneMatch(method -> method.name.equals("<clinit>"))) {
      type.visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null).visitInsn(Opcodes.RETURN);
    }
    for (MethodNode method : type.methods) {
      if (method.name.equals("<clinit>")) {
        String self = Type.getInternalName(InitialisationOrder.class);
        method.instructions.insert(
            new MethodInsnNode(Opcodes.INVOKESTATIC, self, "begin", "(Ljava/lang/String;)V"));
        method.instructions.insert(new LdcInsnNode(name));
      }
    }
    ClassWriter bytes = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(bytes);
    return bytes.toByteArray();
  }
}
