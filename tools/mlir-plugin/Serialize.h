//===- Serialize.h - A gpu.module for one target ----------------*- C++ -*-===//

#ifndef GPUIDX_TOOLS_MLIR_PLUGIN_SERIALIZE_H
#define GPUIDX_TOOLS_MLIR_PLUGIN_SERIALIZE_H

#include "gpuidx/Options/Options.h"
#include "mlir/Dialect/GPU/IR/CompilationInterfaces.h"

namespace gpuidx {

/// As Target.serializeToObject, but for NVVM and ROCDL with gpuidx's passes.
/// With Report, it says in a remark what they did. The callbacks on the IR
/// that How may have are not called.
std::optional<llvm::SmallVector<char, 0>>
serialize(mlir::Operation &Module, mlir::gpu::TargetAttrInterface Target,
          const mlir::gpu::TargetOptions &How, const Options &Passes,
          bool Report);

} // namespace gpuidx

#endif
