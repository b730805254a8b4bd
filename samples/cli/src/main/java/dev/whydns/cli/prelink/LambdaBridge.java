package dev.whydns.cli.prelink;

import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Streams;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * A static method that casts what a lambda captured and was given, and calls its body. It is in the
 * class that has the lambda, since the body may be private.
 */
final class LambdaBridge {
  static final Type OBJECT = Type.getType(Object.class);

  private LambdaBridge() {}

  /** Returns a call of the lambda's body, or of a bridge that it adds if the body needs one. */
  static MethodInsnNode add(
      ClassNode host, LambdaBodies bodies, InvokeDynamicInsnNode site, Method implemented) {
    Optional<Handle> opened = bodies.opened((Handle) site.bsmArgs[1]);
    Handle body = opened.orElse((Handle) site.bsmArgs[1]);
    Type[] captured = Type.getArgumentTypes(site.desc);
    Type[] declared =
        ObjectArrays.concat(captured, ((Type) site.bsmArgs[2]).getArgumentTypes(), Type.class);
    Type[] erased =
        ObjectArrays.concat(
            Arrays.stream(captured).map(value -> OBJECT).toArray(Type[]::new),
            implemented.getArgumentTypes(),
            Type.class);
    Method bridge =
        new Method("lambda$bridge$" + host.methods.size(), implemented.getReturnType(), erased);
    if (opened.isPresent() && fits(Type.getType(body.getDesc()), bridge)) {
      return new MethodInsnNode(
          Opcodes.INVOKESTATIC, host.name, body.getName(), body.getDesc(), body.isInterface());
    }
    int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
    GeneratorAdapter code = new GeneratorAdapter(access, bridge, null, null, host);

    Type owner = Type.getObjectType(body.getOwner());
    Type[] wanted = Type.getArgumentTypes(body.getDesc());
    Type result = Type.getReturnType(body.getDesc());
    if (body.getTag() == Opcodes.H_NEWINVOKESPECIAL) {
      code.newInstance(owner);
      code.dup();
      result = owner;
    } else if (body.getTag() != Opcodes.H_INVOKESTATIC) {
      wanted = ObjectArrays.concat(owner, wanted);
    }
    for (int index = 0; index < wanted.length; index++) {
      code.loadArg(index);
      convert(code, erased[index], declared[index]);
      convert(code, declared[index], wanted[index]);
    }
    code.visitMethodInsn(
        switch (body.getTag()) {
          case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
          case Opcodes.H_INVOKEVIRTUAL -> Opcodes.INVOKEVIRTUAL;
          case Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEINTERFACE;
          default -> Opcodes.INVOKESPECIAL;
        },
        body.getOwner(),
        body.getName(),
        body.getDesc(),
        body.isInterface());
    if (bridge.getReturnType().getSort() != Type.VOID) {
      convert(code, result, bridge.getReturnType());
    }
    code.returnValue();
    boolean inInterface = (host.access & Opcodes.ACC_INTERFACE) != 0;
    return new MethodInsnNode(
        Opcodes.INVOKESTATIC, host.name, bridge.getName(), bridge.getDescriptor(), inInterface);
  }

  private static boolean fits(Type body, Method bridge) {
    return fits(body.getReturnType(), bridge.getReturnType())
        && Streams.zip(
                Stream.of(body.getArgumentTypes()),
                Stream.of(bridge.getArgumentTypes()),
                (wanted, given) -> fits(given, wanted))
            .allMatch(Boolean::booleanValue);
  }

  private static boolean fits(Type given, Type wanted) {
    return given.equals(wanted) || (wanted.equals(OBJECT) && !isPrimitive(given));
  }

  static boolean isPrimitive(Type type) {
    return type.getSort() < Type.ARRAY;
  }

  private static void convert(GeneratorAdapter code, Type from, Type to) {
    if (isPrimitive(from) && isPrimitive(to)) {
      code.cast(from, to);
    } else if (isPrimitive(from)) {
      code.valueOf(from);
    } else if (!from.equals(to) && !to.equals(OBJECT)) {
      code.unbox(to);
    }
  }
}
