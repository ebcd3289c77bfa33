//===- LinearEmitter.h - An index, rebuilt from its form --------*- C++ -*-===//

#ifndef GPUIDX_LIB_REWRITE_LINEAREMITTER_H
#define GPUIDX_LIB_REWRITE_LINEAREMITTER_H

#include "gpuidx/Analysis/IndexAnalysis.h"
#include "gpuidx/Rewrite/LaunchEmitter.h"

namespace gpuidx {

/// Emits the low 32 bits of forms, with one multiply-add for each atom.
class LinearEmitter {
public:
  /// LowBits gives the low 32 bits of the value of an opaque atom.
  LinearEmitter(IndexAnalysis &Analysis, LaunchEmitter &Launch,
                std::function<llvm::Value *(llvm::Value *)> LowBits)
      : Analysis(Analysis), Launch(Launch), LowBits(std::move(LowBits)) {}

  /// Whether quotients of quotients are joined, which limits products of
  /// divisors.
  bool JoinsQuotients = true;
  /// Whether a run of dividends shares the quotient of its first, which needs
  /// divisors that are multiples of its length; and whether one was met.
  bool SharesRuns = false, MetRun = false;

  /// The same value with no remainders, and on the host with no quotients of
  /// quotients and no selects on launch values. Invalid if that is too long.
  Polynomial expand(const Polynomial &P);

  /// Emits an expanded form where B is. With Small, it is known to be in
  /// [0, 2^31) there.
  llvm::Value *emit(llvm::IRBuilderBase &B, const Polynomial &P,
                    bool Small = false);
  /// All 64 bits of it, from 32-bit atoms where they fit. For the host.
  llvm::Value *emitWide(llvm::IRBuilderBase &B, const Polynomial &Form);

private:
  Polynomial expandAtom(Variable V);
  Polynomial expandQuotient(const Atom &A);
  Polynomial startOfRun(const Polynomial &Dividend, const Polynomial &Divisor);
  Polynomial withPinnedValues(Polynomial P);
  Polynomial globalId(unsigned Dim);
  llvm::Value *atomValue(llvm::IRBuilderBase &B, Variable V);
  llvm::Value *available(llvm::IRBuilderBase &B, const Polynomial &P);
  bool cannotWrap(const Polynomial &P, llvm::BasicBlock *Block);

  IndexAnalysis &Analysis;
  LaunchEmitter &Launch;
  std::function<llvm::Value *(llvm::Value *)> LowBits;
  std::map<Variable, std::pair<Polynomial, Guard::Stamp>> Expansions;
  std::map<Polynomial, llvm::SmallVector<llvm::Value *, 1>> Emitted;
  /// The latest sums of several atoms, which longer sums may be built on.
  llvm::SmallVector<Polynomial> Sums;
};

} // namespace gpuidx

#endif
