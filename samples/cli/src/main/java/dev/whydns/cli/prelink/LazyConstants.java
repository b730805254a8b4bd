package dev.whydns.cli.prelink;

import com.google.common.collect.MoreCollectors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Puts off each constant that is not public until it is first read, since a check needs few of the
 * patterns and tables of the classes that it touches. So to make such a constant must have no other
 * effect.
 */
final class LazyConstants {
  private static final int CONSTANT = Opcodes.ACC_STATIC | Opcodes.ACC_FINAL;
  private static final int ADDED = Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
  private static final String GETTER = "get$";
  private static final String KEEPER = "keep$";

  private record Field(String owner, String name) {}

  private final Map<Field, Method> getters = new HashMap<>();

  private LazyConstants() {}

  /** Other classes read a class's constants too, so all must be rewritten together. */
  static void rewrite(List<ClassNode> classes) {
    LazyConstants constants = new LazyConstants();
    for (ClassNode host : classes) {
      host.methods.stream()
          .filter(method -> method.name.equals("<clinit>") && isStraight(method))
          .collect(MoreCollectors.toOptional())
          .ifPresent(initialiser -> constants.takeOut(host, initialiser));
    }
    classes.forEach(host -> host.methods.forEach(constants::readThroughGetters));
  }

  /** With no branch and no variable, an empty stack marks the start of a statement. */
  private static boolean isStraight(MethodNode method) {
    return method.maxLocals == 0
        && Stream.of(method.instructions.toArray())
            .noneMatch(step -> step.getType() == AbstractInsnNode.FRAME);
  }

  private void takeOut(ClassNode host, MethodNode initialiser) {
    AnalyzerAdapter analysis =
        new AnalyzerAdapter(host.name, initialiser.access, "<clinit>", "()V", null);
    List<AbstractInsnNode> value = new ArrayList<>();
    for (AbstractInsnNode step : initialiser.instructions.toArray()) {
      if (step.getOpcode() < 0) {
        continue;
      }
      if (analysis.stack.isEmpty()) {
        value.clear();
      }
      step.accept(analysis);
      if (step instanceof FieldInsnNode store && store.getOpcode() == Opcodes.PUTSTATIC) {
        for (FieldNode field : host.fields) {
          if (field.name.equals(store.name) && canPutOff(host, field) && isWorthPuttingOff(value)) {
            value.forEach(initialiser.instructions::remove);
            initialiser.instructions.remove(store);
            putOff(host, field, value);
          }
        }
      }
      value.add(step);
    }
  }

  /** An inherited constant is read under the name of the heir. */
  private static boolean canPutOff(ClassNode host, FieldNode field) {
    boolean hasHeirs = (host.access & Opcodes.ACC_FINAL) == 0;
    return (field.access == (CONSTANT | Opcodes.ACC_PRIVATE)
            || (field.access == CONSTANT && !hasHeirs))
        && !LambdaBridge.isPrimitive(Type.getType(field.desc));
  }

  private static boolean isWorthPuttingOff(List<AbstractInsnNode> value) {
    return value.stream()
        .anyMatch(step -> step instanceof MethodInsnNode call && !call.desc.equals("()V"));
  }

  private void putOff(ClassNode host, FieldNode field, List<AbstractInsnNode> value) {
    field.access = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_VOLATILE;
    Type owner = Type.getObjectType(host.name);
    Type type = Type.getType(field.desc);
    Method getter = new Method(GETTER + field.name, type, new Type[0]);
    // Under this name the compiler leaves it out of the getter.
    Method maker = new Method("lambda$constant$" + field.name, type, new Type[0]);
    getters.put(new Field(host.name, field.name), getter);

    GeneratorAdapter code = new GeneratorAdapter(ADDED, getter, null, null, host);
    Label made = code.newLabel();
    code.getStatic(owner, field.name, type);
    code.dup();
    code.ifNonNull(made);
    code.pop();
    code.invokeStatic(owner, maker);
    code.mark(made);
    code.visitFrame(Opcodes.F_NEW, 0, new Object[0], 1, new Object[] {type.getInternalName()});
    code.returnValue();

    // No lock is held while the value is made. Of two threads' values, the first stays.
    Method keeper = new Method(KEEPER + field.name, type, new Type[] {type});
    code = new GeneratorAdapter(ADDED, maker, null, null, host);
    for (AbstractInsnNode step : value) {
      step.accept(code);
    }
    code.invokeStatic(owner, keeper);
    code.returnValue();

    code = new GeneratorAdapter(ADDED | Opcodes.ACC_SYNCHRONIZED, keeper, null, null, host);
    Label kept = code.newLabel();
    code.getStatic(owner, field.name, type);
    code.ifNonNull(kept);
    code.loadArg(0);
    code.putStatic(owner, field.name, type);
    code.mark(kept);
    code.visitFrame(Opcodes.F_NEW, 0, new Object[0], 0, new Object[0]);
    code.getStatic(owner, field.name, type);
    code.returnValue();
  }

  private void readThroughGetters(MethodNode method) {
    if (method.name.startsWith(GETTER) || method.name.startsWith(KEEPER)) {
      return;
    }
    for (AbstractInsnNode step : method.instructions.toArray()) {
      if (step instanceof FieldInsnNode read && read.getOpcode() == Opcodes.GETSTATIC) {
        Method getter = getters.get(new Field(read.owner, read.name));
        if (getter != null) {
          method.instructions.set(
              read,
              new MethodInsnNode(
                  Opcodes.INVOKESTATIC, read.owner, getter.getName(), getter.getDescriptor()));
        }
      }
    }
  }
}
