//===- Literals.h - The constants of a later LLVM ---------------*- C++ -*-===//

#ifndef GPUIDX_LIB_DRIVER_LITERALS_H
#define GPUIDX_LIB_DRIVER_LITERALS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace gpuidx::driver {

/// IR with LLVM 23's floating-point constants in the older spelling. All else
/// stays, on its line.
std::string respellLiterals(llvm::StringRef IR);

} // namespace gpuidx::driver

#endif
