//===- IndexAnalysis.h - Forms and bounds of indices ------------*- C++ -*-===//
//
// The form of an integer is a polynomial that equals it modulo 2^width:
//
//   launch value + sum of (launch value * atom)
//
// An atom differs between threads: an id, a quotient, a remainder, or a value
// that is not looked into. Add, subtract and multiply commute with wrapping, so
// a form needs no condition. Bounds are polynomials of launch values alone. If
// they fit the type, nothing wrapped in the end, whatever happened on the way.
//
// Every answer is about a value that is not poison, when the guard holds.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_ANALYSIS_INDEXANALYSIS_H
#define GPUIDX_ANALYSIS_INDEXANALYSIS_H

#include "gpuidx/Analysis/Guard.h"
#include "gpuidx/Analysis/LaunchValues.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/LoopInfo.h"

namespace gpuidx {

/// Says that some integer from Lo to Hi equals a value modulo 2^Bits.
struct Bounds {
  Polynomial Lo, Hi;
  unsigned Bits = 64;

  bool isValid() const { return Lo.isValid() && Hi.isValid(); }
};

/// Where a question is asked: in a block, or on its edge toward another.
struct Place {
  Place(llvm::BasicBlock *Block, llvm::BasicBlock *Toward = nullptr)
      : Block(Block), Toward(Toward) {}
  llvm::BasicBlock *Block, *Toward;
};

struct Atom {
  enum Kind { Opaque, Id, Quotient, Remainder } What;
  /// Opaque: the value, read as signed or not.
  llvm::Value *V = nullptr;
  bool Signed = false;
  Builtin Which{};
  /// Quotient and Remainder: modulo 2^64, a dividend in [0, 2^31) and a divisor
  /// in [1, 2^32). A remainder's variable is its quotient's plus one.
  Polynomial Dividend, Divisor;
};

/// A quotient or a remainder, in IR or as a call made by `smallQuotient`.
struct Division {
  llvm::Value *Dividend, *Divisor;
  bool Signed, IsRemainder;

  /// Scalars of at most 64 bits only.
  static std::optional<Division> match(const llvm::Value *V);
};

/// A placeholder for `udiv i32` that is undefined unless Dividend < 2^31.
llvm::Value *smallQuotient(llvm::IRBuilderBase &B, llvm::Value *Dividend,
                           llvm::Value *Divisor);
bool isSmallQuotient(const llvm::Value *V);

/// An address as a pointer plus a form in bytes.
struct Address {
  llvm::Value *Base;
  Polynomial Offset;
};

/// Instructions may be added to the function while this is alive, and edges
/// removed; no instruction that it has seen may be erased.
class IndexAnalysis {
public:
  /// With How other than Nothing, queries add to G the conditions they need.
  IndexAnalysis(llvm::Function &F, Guard &G, Assume How);

  llvm::Function &function() const { return F; }
  Guard &guard() const { return G; }
  LaunchProgram &program() const { return G.program(); }
  llvm::DominatorTree &dominators() { return DT; }
  llvm::LoopInfo &loops() { return LI; }
  std::optional<NodeId> node(const llvm::Value *V) { return Nodes.node(V); }

  static bool isIndexType(const llvm::Type *T) {
    return T->isIntegerTy() && T->getIntegerBitWidth() <= 64;
  }

  /// \name Forms. The answer for "unknown" is V's own atom.
  /// @{

  /// Equals V modulo 2^min(Bits, width of V). Bits is 32 or 64.
  Polynomial form(llvm::Value *V, unsigned Bits = 64);
  /// Equals V's sign or zero extension modulo 2^64.
  Polynomial extended(llvm::Value *V, bool Signed);
  /// With an offset that is right modulo 2^Bits.
  Address address(llvm::Value *Pointer, unsigned Bits = 64);
  const Atom &atom(Variable V) const { return Atoms[V - FirstAtom]; }
  Variable idAtom(Builtin Which);
  /// The caller vouches for the ranges that Atom describes.
  Variable quotientAtom(const Polynomial &Dividend, const Polynomial &Divisor);
  /// Whether a division's operands are in the ranges of a quotient atom.
  bool isSmall(const Division &D, llvm::BasicBlock *Block);
  /// Whether a quotient atom of these is 0 or 1.
  bool isBelowTwice(const Polynomial &Dividend, const Polynomial &Divisor);
  /// @}

  /// \name Bounds
  /// @{

  /// Bounds that are right modulo at least 2^Bits, or none.
  std::optional<Bounds> bounds(const Polynomial &P, unsigned Bits, Place At);
  /// Bounds of V itself, read as signed or not; its type's if nothing is known.
  Bounds valueBounds(llvm::Value *V, bool Signed, Place At);
  /// Whether P, modulo 2^Bits, is an integer in Range.
  bool isWithin(const Polynomial &P, unsigned Bits, Interval Range, Place At);
  /// Whether V is in Range; read as signed if Range has negative numbers.
  bool isWithin(llvm::Value *V, Interval Range, Place At);
  /// The outcome of a comparison, if the guard as it stands settles it.
  std::optional<bool> decide(llvm::ICmpInst &Compare);
  /// Whether L has at most so many rounds each time that it is entered. The
  /// condition for that is added however unlikely it is.
  bool endsWithin(const llvm::Loop &L, unsigned Rounds);
  /// The rounds that L has if it counts by one up to a limit, and they are the
  /// same in all threads. It is a guess, and may be off for an empty loop.
  std::optional<Polynomial> commonRounds(const llvm::Loop &L);
  /// @}

  /// Runs Proof, and takes back what it added to the guard if it fails.
  bool attempt(llvm::function_ref<bool()> Proof);

  /// Whether a plan's bounds must hold for strides of either sign.
  bool AnyStrides = false;

private:
  static unsigned widthOf(const llvm::Value *V) {
    return V->getType()->getIntegerBitWidth();
  }

  /// `Subject <= Limit + Slack`, or `>=` if not Upper.
  struct Fact {
    llvm::Value *Subject, *Limit;
    bool Signed, Upper;
    int Slack;
  };
  using Facts = llvm::SmallVector<Fact, 4>;

  enum Query : unsigned { Form32, Form64, ZExt, SExt, Raw, Unsigned, Signed };
  using Key = std::tuple<const llvm::Value *, unsigned,
                         const llvm::BasicBlock *, const llvm::BasicBlock *>;
  /// A form is kept in Lo.
  Bounds remember(const Key &K, llvm::function_ref<Bounds()> Compute,
                  llvm::function_ref<Bounds()> GiveUp);

  // IndexForms.cpp
  Variable opaqueAtom(llvm::Value *V, bool Signed);
  Polynomial computeForm(llvm::Value *V, unsigned Bits);
  Polynomial computeExtended(llvm::Value *V, bool Signed);
  Polynomial launchForm(NodeId Id, unsigned Bits, unsigned Depth = 0);
  Polynomial launchExtended(NodeId Id, bool Signed, unsigned Depth = 0);

  // DivisionForms.cpp
  Polynomial divisionForm(const Division &D, llvm::Instruction &I);
  Polynomial withRemainders(Polynomial P);
  Polynomial roundedUp(llvm::Instruction &I);

  // IndexBounds.cpp
  bool fits(const std::optional<Bounds> &B, unsigned Bits, Interval Range,
            Assume HowFar);
  Bounds launchBounds(const Polynomial &P, unsigned Bits);
  std::optional<Bounds> sumBounds(const Polynomial &P, unsigned Bits, Place At);
  std::optional<Bounds> scale(const Bounds &B, const Polynomial &Factor);
  Bounds atomBounds(Variable V, unsigned Bits, Place At);
  Bounds idBounds(Builtin Which);
  Bounds divisionBounds(const Atom &A, Place At);
  Bounds rawBounds(llvm::Value *V, Place At);
  Interval constantRange(llvm::Value *V, bool Signed, Place At);
  Polynomial tighterUpper(const Polynomial &Known, const Polynomial &Offered);

  // OperationBounds.cpp
  std::optional<Bounds> operationBounds(llvm::Instruction &I, Place At);
  std::optional<Bounds> wideDivisionBounds(const Division &D, Place At);
  Bounds unite(const Bounds &A, const Bounds &B);
  // ChoiceBounds.cpp
  /// A value that is Base plus IfTrue or IfFalse, each times Sign.
  struct Choice {
    llvm::Value *Condition, *IfTrue, *IfFalse, *Base = nullptr;
    int Sign = 1;
  };
  static std::optional<Choice> asWrapAround(llvm::Value *V);
  std::optional<Bounds> choiceBounds(const Choice &C, Place At);
  std::optional<Bounds> chainBounds(llvm::Value *V, Place At);
  std::optional<Bounds> wrapAroundBounds(llvm::Instruction &I, Place At);

  // IndexFacts.cpp
  const Facts &facts(Place At);
  static void addFacts(llvm::Value *Condition, bool Holds, Facts &To,
                       unsigned Depth = 0);
  std::optional<Bounds> refine(const Polynomial &P, std::optional<Bounds> B,
                               unsigned Bits, Place At) {
    return refine(P, std::move(B), Bits, At, facts(At));
  }
  std::optional<Bounds> refine(const Polynomial &P, std::optional<Bounds> B,
                               unsigned Bits, Place At, const Facts &Known);

  // InductionBounds.cpp
  struct Induction;
  std::optional<Induction> induction(llvm::PHINode &Phi, const llvm::Loop &L);
  std::optional<Bounds> loopBounds(llvm::PHINode &Phi, const llvm::Loop &L);
  std::optional<Polynomial> limitByTest(const Induction &IV);
  std::optional<Polynomial> limitByInequality(const Induction &IV);
  std::optional<Polynomial> limitByTripCount(const Induction &IV);

  // TripCounts.cpp
  struct Counter;
  llvm::SmallVector<Counter, 1> counters(const llvm::Loop &L);
  Polynomial largestGap(llvm::Value *High, llvm::Value *Low, bool Signed,
                        Place At, const Facts &Known, unsigned Depth);

  llvm::Function &F;
  Guard &G;
  Assume How;
  llvm::DominatorTree DT;
  llvm::LoopInfo LI;
  llvm::AssumptionCache AC;
  llvm::LazyValueInfo LVI;
  LaunchNodes Nodes;

  std::deque<Atom> Atoms;
  llvm::DenseMap<std::pair<const llvm::Value *, unsigned>, Variable> Opaques;
  std::map<std::pair<Polynomial, Polynomial>, Variable> Quotients;
  std::map<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>, Facts>
      FactsAt;

  llvm::MapVector<Key, Bounds> Answers;
  /// Unfinished queries and their depths; the shallowest that was met again.
  llvm::DenseMap<Key, unsigned> Open;
  unsigned ShallowestCycle = ~0U;
  /// Queries that may still be computed. After that every value is unknown.
  uint64_t Steps;
};

} // namespace gpuidx

#endif
