package dev.whydns.cli.prelink;

import static dev.whydns.cli.prelink.LambdaBridge.OBJECT;

import com.google.common.collect.ObjectArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * One class for many lambdas of a shape. An instance holds a lambda's number and what it captured,
 * and calls that lambda's body or {@link LambdaBridge}.
 */
final class LambdaTable {
  /** Most lambdas capture no more than this, and so share a class. */
  private static final int FEWEST_SLOTS = 2;

  /** Each class costs time to load, and each of its lambdas time to compile. */
  private static final int MOST_LAMBDAS = 16;

  record Shape(Type face, Method method, int slots) {
    static Shape of(InvokeDynamicInsnNode site) {
      return new Shape(
          Type.getReturnType(site.desc),
          new Method(site.name, ((Type) site.bsmArgs[0]).getDescriptor()),
          Math.max(FEWEST_SLOTS, Type.getArgumentCount(site.desc)));
    }
  }

  private final Shape shape;
  private final Type type;
  private final Type[] fields;
  private final Method constructor;
  private final ClassNode table = new ClassNode();
  private final List<MethodInsnNode> bridges = new ArrayList<>();
  private final Set<Method> factories = new LinkedHashSet<>();

  LambdaTable(Shape shape, int number) {
    this.shape = shape;
    type = Type.getObjectType("dev/whydns/$$Lambdas" + number);
    fields =
        ObjectArrays.concat(
            Type.INT_TYPE, Stream.generate(() -> OBJECT).limit(shape.slots()).toArray(Type[]::new));
    constructor = new Method("<init>", Type.VOID_TYPE, fields);
  }

  boolean isFull() {
    return bridges.size() >= MOST_LAMBDAS;
  }

  /** Returns the code that makes the lambda from the captured values on the stack. */
  InsnList add(ClassNode host, LambdaBodies bodies, InvokeDynamicInsnNode site) {
    Type[] captured =
        Arrays.stream(Type.getArgumentTypes(site.desc))
            .map(value -> LambdaBridge.isPrimitive(value) ? value : OBJECT)
            .toArray(Type[]::new);
    Method factory = new Method("of", shape.face(), ObjectArrays.concat(captured, Type.INT_TYPE));
    factories.add(factory);
    InsnList code = new InsnList();
    code.add(new LdcInsnNode(bridges.size()));
    code.add(
        new MethodInsnNode(
            Opcodes.INVOKESTATIC, type.getInternalName(), "of", factory.getDescriptor()));
    bridges.add(LambdaBridge.add(host, bodies, site, shape.method()));
    return code;
  }

  ClassNode finish() {
    table.visit(
        Opcodes.V17,
        Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SUPER | Opcodes.ACC_SYNTHETIC,
        type.getInternalName(),
        null,
        OBJECT.getInternalName(),
        new String[] {shape.face().getInternalName()});
    writeConstructor();
    factories.forEach(this::writeFactory);
    writeDispatch();
    return table;
  }

  private void writeConstructor() {
    GeneratorAdapter code = write(Opcodes.ACC_PRIVATE, constructor);
    code.loadThis();
    code.invokeConstructor(OBJECT, Method.getMethod("void <init>()"));
    for (int field = 0; field < fields.length; field++) {
      table.visitField(
          Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL,
          "f" + field,
          fields[field].getDescriptor(),
          null,
          null);
      code.loadThis();
      code.loadArg(field);
      code.putField(type, "f" + field, fields[field]);
    }
    code.returnValue();
  }

  private void writeFactory(Method factory) {
    Type[] arguments = factory.getArgumentTypes();
    int captured = arguments.length - 1;
    GeneratorAdapter code = write(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, factory);
    code.newInstance(type);
    code.dup();
    code.loadArg(captured);
    for (int slot = 0; slot < shape.slots(); slot++) {
      if (slot < captured) {
        code.loadArg(slot);
        code.valueOf(arguments[slot]);
      } else {
        code.visitInsn(Opcodes.ACONST_NULL);
      }
    }
    code.invokeConstructor(type, constructor);
    code.returnValue();
  }

  private void writeDispatch() {
    GeneratorAdapter code = write(Opcodes.ACC_PUBLIC, shape.method());
    dispatch(code, table.methods.get(table.methods.size() - 1), 0, bridges.size());
  }

  /** A binary search, since the JVM's quick compiler tries the cases of a switch one by one. */
  private void dispatch(GeneratorAdapter code, MethodNode method, int from, int to) {
    if (to - from > 1) {
      int middle = (from + to) / 2;
      Label upper = code.newLabel();
      code.loadThis();
      code.getField(type, "f0", Type.INT_TYPE);
      code.push(middle);
      code.ifICmp(GeneratorAdapter.GE, upper);
      dispatch(code, method, from, middle);
      code.mark(upper);
      method.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
      dispatch(code, method, middle, to);
      return;
    }
    MethodInsnNode bridge = bridges.get(from);
    int captured = Type.getArgumentCount(bridge.desc) - code.getArgumentTypes().length;
    for (int field = 1; field <= captured; field++) {
      code.loadThis();
      code.getField(type, "f" + field, OBJECT);
    }
    code.loadArgs();
    bridge.accept(code);
    code.returnValue();
  }

  private GeneratorAdapter write(int access, Method method) {
    return new GeneratorAdapter(access | Opcodes.ACC_SYNTHETIC, method, null, null, table);
  }
}
