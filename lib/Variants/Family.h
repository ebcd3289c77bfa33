//===- Family.h - The variants of one specialization ------------*- C++ -*-===//

#ifndef GPUIDX_LIB_VARIANTS_FAMILY_H
#define GPUIDX_LIB_VARIANTS_FAMILY_H

#include "Propose.h"

namespace gpuidx {

/// The priorities within a family. The more launches a variant can serve, the
/// lower its number.
constexpr unsigned NarrowOnly = 0, AnyStrides = 1, Vectors = 2, AllDense = 3,
                   WholeRows = 4, Fallback = 5, SomeDense = 6;
/// Added for the families of rare launches: many axes, or an
/// exponent that is not cheap.
constexpr unsigned LaterFamily = 2;

/// The launches that a family is for.
enum class Scope {
  General, ///< It also has variants for the launches that its guards refuse.
  Usual,
  Rare,
  Gathers,  ///< Its arrays are not dense, whatever their strides.
  Fallbacks ///< The same, and it is for launches that the general one refuses.
};

/// The most specific first. Original is what runs without them.
std::vector<Candidate> proposeFamily(Version Base, Scope Kind,
                                     const Cost &Original);

/// The driver says why it took one back.
bool wasTakenBack(const Version &V);
/// Whether all of F's long launches are long in x, where a grain shrinks them.
bool isLongOnlyInX(llvm::Function &F, const Target &T);

} // namespace gpuidx

#endif
