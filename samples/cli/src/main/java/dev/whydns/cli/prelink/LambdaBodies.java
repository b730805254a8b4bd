package dev.whydns.cli.prelink;

import com.google.common.collect.ObjectArrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Has the bodies of a class's lambdas cast their own arguments, so that most need no bridge. */
final class LambdaBodies {
  private final Map<String, Handle> opened = new HashMap<>();

  LambdaBodies(ClassNode host) {
    Set<String> called = new HashSet<>();
    for (MethodNode method : host.methods) {
      for (AbstractInsnNode step : method.instructions) {
        if (step instanceof InvokeDynamicInsnNode site && isPlainLambda(site)) {
          called.add(((Handle) site.bsmArgs[1]).getName());
        }
      }
    }
    for (MethodNode method : host.methods) {
      if (method.name.startsWith("lambda$") && called.contains(method.name)) {
        open(host, method);
      }
    }
  }

  static boolean isPlainLambda(InvokeDynamicInsnNode site) {
    return site.bsm.getName().equals("metafactory");
  }

  /** Returns the static method that a body has become, unless it is a method reference's. */
  Optional<Handle> opened(Handle body) {
    return Optional.ofNullable(opened.get(body.getName()));
  }

  private void open(ClassNode host, MethodNode body) {
    Type[] arguments = Type.getArgumentTypes(body.desc);
    if ((body.access & Opcodes.ACC_STATIC) == 0) {
      arguments = ObjectArrays.concat(Type.getObjectType(host.name), arguments);
    }
    InsnList casts = new InsnList();
    int slot = 0;
    for (int index = 0; index < arguments.length; index++) {
      Type type = arguments[index];
      if (!LambdaBridge.isPrimitive(type) && !type.equals(LambdaBridge.OBJECT)) {
        casts.add(new VarInsnNode(Opcodes.ALOAD, slot));
        casts.add(new TypeInsnNode(Opcodes.CHECKCAST, type.getInternalName()));
        casts.add(new VarInsnNode(Opcodes.ASTORE, slot));
        arguments[index] = LambdaBridge.OBJECT;
      }
      slot += type.getSize();
    }
    body.instructions.insert(casts);
    body.access = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
    body.desc = Type.getMethodDescriptor(Type.getReturnType(body.desc), arguments);
    body.parameters = null;
    boolean inInterface = (host.access & Opcodes.ACC_INTERFACE) != 0;
    opened.put(
        body.name,
        new Handle(Opcodes.H_INVOKESTATIC, host.name, body.name, body.desc, inInterface));
  }
}
