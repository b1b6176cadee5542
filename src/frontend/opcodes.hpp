// The bytecodes of the Java virtual machine.
#pragma once

#include <cstdint>

namespace cairn::frontend::jvm {

/// The first opcode of each family that is understood.
enum Opcode : uint8_t {
  nop = 0,
  aconst_null = 1,
  iconst_m1 = 2,
  iconst_5 = 8,
  bipush = 16,
  sipush = 17,
  ldc = 18,
  ldc_w = 19,
  iload = 21,
  aload = 25,
  iload_0 = 26,
  aload_0 = 42,
  istore = 54,
  astore = 58,
  istore_0 = 59,
  astore_0 = 75,
  pop = 87,
  dup = 89,
  dup_x1 = 90,
  swap = 95,
  iadd = 96,
  isub = 100,
  imul = 104,
  idiv = 108,
  irem = 112,
  ineg = 116,
  ishl = 120,
  ishr = 122,
  iushr = 124,
  iand = 126,
  ior = 128,
  ixor = 130,
  iinc = 132,
  ifeq = 153,
  if_icmpeq = 159,
  if_acmpeq = 165,
  go_to = 167,
  tableswitch = 170,
  lookupswitch = 171,
  ireturn = 172,
  areturn = 176,
  return_void = 177,
  getstatic = 178,
  putstatic = 179,
  getfield = 180,
  putfield = 181,
  invokevirtual = 182,
  invokespecial = 183,
  invokestatic = 184,
  invokedynamic = 186,
  new_object = 187,
  arraylength = 190,
  athrow = 191,
  ifnull = 198,
  ifnonnull = 199
};

}  // namespace cairn::frontend::jvm
