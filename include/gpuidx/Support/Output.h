//===- Output.h - Writing all files or none ---------------------*- C++ -*-===//
//
// An output named "-" is the standard output.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_SUPPORT_OUTPUT_H
#define GPUIDX_SUPPORT_OUTPUT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace gpuidx {

struct OutputFile {
  llvm::StringRef Path, Contents;
};

/// Writes all the files or, if one cannot be written, leaves all as they were.
/// A file keeps its mode, its owner and its links. Devices, pipes and open
/// descriptors such as /dev/stdout are added to.
llvm::Error writeFiles(llvm::ArrayRef<OutputFile> Files);

/// Fails if Path evidently cannot be written, or holds something that is not an
/// earlier output of this kind, such as "a plan". An option's missing value
/// makes an output of the next word, which is often an input.
llvm::Error checkOutput(llvm::StringRef Path, llvm::StringRef Kind,
                        llvm::function_ref<bool(llvm::StringRef)> IsOfKind);

/// Whether writing to Output would change the regular file Input, by whatever
/// name. An input named "-" is the standard input.
bool changesFile(llvm::StringRef Output, llvm::StringRef Input);

bool isStandardOutput(llvm::StringRef Path);

} // namespace gpuidx

#endif
