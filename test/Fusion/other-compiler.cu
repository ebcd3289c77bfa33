// clang-format off
// For a compiler that cannot be asked, only the plain fusions are known.
// RUN: %cuda-ir %s -o %t.ll
// RUN: gpuidx-opt %t.ll -gpuidx-other-compiler --plan=%t.plan -o %t.ptx --report | FileCheck %s

#include "device.h"

// CHECK-LABEL: kernel one
// CHECK-NOT: left alone
// CHECK: done: variant
KERNEL one(float *out, const float *x, float a) { out[ID] = a * x[ID] - 1; }

// CHECK-LABEL: kernel two
// CHECK-NEXT: left: left alone, to keep its float bits
KERNEL two(float *out, const float *x, float a) { out[ID] = a * x[ID] + out[ID] * 3; }

// CHECK-LABEL: kernel stored
// CHECK-NEXT: left: left alone, to keep its float bits
KERNEL stored(float *out, float *x, float a) { out[ID] = (x[ID] *= a) + 1; }
