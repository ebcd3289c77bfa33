//===- Addresses.h - An address as a base and an index ----------*- C++ -*-===//

#ifndef GPUIDX_LIB_REWRITE_ADDRESSES_H
#define GPUIDX_LIB_REWRITE_ADDRESSES_H

#include "LowBits.h"
#include "gpuidx/Rewrite/Layouts.h"
#include "gpuidx/Rewrite/Remarks.h"
#include "llvm/ADT/SetVector.h"

namespace gpuidx {

/// Rebuilds whole addresses as a base and one 32-bit index.
class AddressRewriter {
public:
  AddressRewriter(IndexAnalysis &Analysis, LowBits &Low, Remarks &Report,
                  Layouts *Arrays)
      : Analysis(Analysis), Low(Low), Report(Report), Arrays(Arrays) {}

  /// A pointer equal to GEP, or null.
  llvm::Value *rewrite(llvm::GetElementPtrInst &GEP);
  bool areWide() const { return Arrays && Arrays->WideOffsets; }

private:
  std::optional<Polynomial> walkOf(llvm::GetElementPtrInst &GEP,
                                   const Polynomial &Offset);
  bool followsDivision(llvm::Value *V);
  void chooseLayout(llvm::GetElementPtrInst &GEP, llvm::Value *Base,
                    Polynomial &Offset);

  IndexAnalysis &Analysis;
  LowBits &Low;
  Remarks &Report;
  Layouts *Arrays;
  llvm::SmallVector<llvm::Value *> Bases;
  /// What followsDivision has looked at.
  llvm::SmallSetVector<llvm::Instruction *, 16> Sources;
};

} // namespace gpuidx

#endif
