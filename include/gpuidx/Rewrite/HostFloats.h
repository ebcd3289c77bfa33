//===- HostFloats.h - Float arithmetic on launch values ---------*- C++ -*-===//

#ifndef GPUIDX_REWRITE_HOSTFLOATS_H
#define GPUIDX_REWRITE_HOSTFLOATS_H

#include "gpuidx/Analysis/LaunchProgram.h"

namespace gpuidx {

/// Has the host compute the float quotients and roots of launch values that the
/// device would round correctly, with the arithmetic that leads to them.
void planFloats(llvm::Function &F, LaunchProgram &Program);

} // namespace gpuidx

#endif
