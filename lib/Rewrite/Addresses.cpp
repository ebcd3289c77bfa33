//===- Addresses.cpp - An address as a base and one 32-bit index ----------===//
//
// The rebuilt sum may wrap on its way, so its bounds are taken from the
// original form, where each coordinate is still bounded by its extent.
//
// In a variant's loop, base + ext(rest + c * counter) becomes
// (base + ext(rest)) + ext(c * counter) if each part is in the index's range,
// so that the loop only steps a pointer. Proof: test/Proofs/split-index.smt2.
//
//===----------------------------------------------------------------------===//

#include "Addresses.h"
#include "gpuidx/Rewrite/Layouts.h"
#include "gpuidx/Rewrite/Marks.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace gpuidx;

static constexpr unsigned MostArrays = 16;
static constexpr Interval ByteOffsets{0, Unsigned32.Hi - Headroom};
/// An index that may be negative is raised by this, and its base lowered. It
/// must not be sign-extended: LLVM 22's strength reduction takes the distance
/// between two such in 32 bits and adds it to the first address, even one that
/// was hoisted from the branch which keeps its index in range.
static constexpr int32_t Bias = 1 << 30;
static constexpr Interval SignedIndices{-Bias, Bias - 1 - Int(Headroom)};

/// Whether Pointer is used as an address, and not only to compute others.
static bool isFinal(const Value *Pointer) {
  return isa<GetElementPtrInst>(Pointer) &&
         !all_of(Pointer->users(), IsaPred<GetElementPtrInst>);
}

/// 0 if the address is not loaded from or stored to.
static uint64_t elementBytes(GetElementPtrInst &GEP) {
  uint64_t Bytes = 0;
  for (User *By : GEP.users())
    if (getLoadStorePointerOperand(By) == &GEP)
      Bytes = GEP.getDataLayout()
                  .getTypeStoreSize(getLoadStoreType(By))
                  .getKnownMinValue();
  return Bytes;
}

/// Whether each thread divides by a variable on the way to V. Nothing is looked
/// at twice, so it may be asked only until it says yes.
bool AddressRewriter::followsDivision(Value *V) {
  LaunchValues Launch(Analysis.function(), Analysis.program().target());
  size_t N = Sources.size();
  if (auto *I = dyn_cast_or_null<Instruction>(V))
    Sources.insert(I);
  for (; N < Sources.size(); ++N) {
    Instruction *I = Sources[N];
    if (I->isIntDivRem() && !isa<Constant>(I->getOperand(1)) &&
        !Launch.isLaunchValue(I))
      return true;
    for (Value *Operand : I->operands())
      if (auto *From = dyn_cast<Instruction>(Operand);
          From && !From->mayReadFromMemory())
        Sources.insert(From);
  }
  return false;
}

void AddressRewriter::chooseLayout(GetElementPtrInst &GEP, Value *Base,
                                   Polynomial &Offset) {
  if (!Arrays || !mayBeDense(Analysis, Offset))
    return;
  size_t Array = find(Bases, Base) - Bases.begin();
  if (Array == MostArrays)
    return;
  if (Array == Bases.size()) {
    Bases.push_back(Base);
    Arrays->Written.push_back(false);
  }
  for (User *By : GEP.users())
    Arrays->Written[Array] |= By->getType()->isVoidTy();
  if (!(Arrays->Dense >> Array & 1))
    return;
  Analysis.guard().setPurpose(Arrays->Written[Array] ? purpose::DenseOutput
                                                     : purpose::DenseInput);
  Polynomial Dense = Offset;
  if (Refusal Why = makeDense(Analysis, Dense, elementBytes(GEP),
                              Arrays->AlongThreads, GEP.getParent()))
    Arrays->Impossible = Why;
  else
    Offset = Dense;
}

/// Whether one of Atoms is Wanted, or an atom of their dividends at any depth.
/// Quotients share dividends, so the paths to one may be exponentially many.
static bool restsOn(IndexAnalysis &Analysis, ArrayRef<Variable> Atoms,
                    function_ref<bool(const Atom &)> Wanted) {
  SmallSetVector<Variable, 8> Found(Atoms.begin(), Atoms.end());
  for (size_t N = 0; N < Found.size(); ++N) {
    const Atom &A = Analysis.atom(Found[N]);
    if (Wanted(A))
      return true;
    for (Variable V : A.Dividend.atoms())
      Found.insert(V);
  }
  return false;
}

/// The constant multiple of a loop's counter in Offset, if there is a rest and
/// the loop does not change that.
std::optional<Polynomial> AddressRewriter::walkOf(GetElementPtrInst &GEP,
                                                  const Polynomial &Offset) {
  Loop *L = Analysis.loops().getLoopFor(GEP.getParent());
  SmallVector<Variable> Changing = Offset.atoms();
  if (!L || Changing.size() < 2)
    return std::nullopt;
  erase_if(Changing, [&](Variable V) {
    return !restsOn(Analysis, V, [&](const Atom &A) {
      return A.V && !L->isLoopInvariant(A.V);
    });
  });
  if (Changing.size() != 1 ||
      !isa_and_nonnull<PHINode>(Analysis.atom(Changing[0]).V))
    return std::nullopt;
  Polynomial Walk =
      Offset.cofactor(Changing[0]) * Polynomial::variable(Changing[0]);
  auto IsThreadId = [](const Atom &A) {
    return A.What == Atom::Id && A.Which.Dim == 0 &&
           A.Which.What != Builtin::BlockId;
  };
  // A target that adds a byte offset for free does so only to a uniform base.
  if (Walk.degree() > 1 || (Analysis.program().target().prefersByteOffsets() &&
                            restsOn(Analysis, Offset.atoms(), IsThreadId)))
    return std::nullopt;
  return Walk;
}

Value *AddressRewriter::rewrite(GetElementPtrInst &GEP) {
  // A neighbour of another access is as cheap as it gets.
  if (!isFinal(&GEP) || !GEP.getType()->isPointerTy() ||
      (isFinal(GEP.getPointerOperand()) &&
       all_of(GEP.indices(), [&](Value *V) { return Analysis.node(V); })))
    return nullptr;
  // So is a 32-bit index in an inner loop, whose outer terms are hoisted.
  if (Loop *L = Analysis.loops().getLoopFor(GEP.getParent());
      L && !L->isOutermost() && L->isLoopInvariant(GEP.getPointerOperand()) &&
      all_of(GEP.indices(), IsaPred<Constant, ZExtInst, SExtInst>))
    return nullptr;
  const DataLayout &DL = GEP.getDataLayout();
  unsigned Width = DL.getIndexTypeSizeInBits(GEP.getType());
  bool ByBytes =
      Width == 32 || Analysis.program().target().prefersByteOffsets();

  Address Where;
  std::optional<Polynomial> Offset;
  Int Scale = 1;
  Interval Index;
  bool TooLong = false, Wide = areWide() && Width == 64;
  auto Proof = [&] {
    Where = Analysis.address(&GEP);
    if (Where.Base == &GEP || !Where.Offset.hasAtoms())
      return false;
    Offset = Low.betterForm(Where.Offset);
    TooLong = !Offset;
    if (TooLong || Wide)
      return !TooLong;
    auto Fits = [&](Interval Range) {
      Index = Range;
      return Analysis.isWithin(Where.Offset, 64, Range * Interval{Scale, Scale},
                               GEP.getParent());
    };
    bool Forward = true;
    if (Arrays && Arrays->MayReachBack)
      if (std::optional<Bounds> B =
              Analysis.bounds(Where.Offset, 64, GEP.getParent()))
        Forward = Analysis.guard().implies(B->Lo, Interval::atLeast(0));
    if (Width == 32 || (Forward && ByBytes && Fits(ByteOffsets)))
      return true;
    while (Scale < 256 && Offset->dividedBy({{}, 2 * Scale}))
      Scale *= 2;
    return (Forward && Fits(Scale == 1 ? ByteOffsets : Unsigned31)) ||
           Fits(SignedIndices);
  };
  bool Rebuilt = Analysis.attempt(Proof);
  auto HidesDivision = [&](Variable V) {
    return followsDivision(Analysis.atom(V).V);
  };
  if (Arrays && !Arrays->Unlisted && Arrays->Written.empty() &&
      (Rebuilt ? any_of(Offset->atoms(), HidesDivision)
               : followsDivision(&GEP)))
    Arrays->Unlisted = TooLong ? remark::variants::TooManyAxes
                               : remark::variants::UnknownIndex;
  if (!Rebuilt)
    return nullptr;
  IRBuilder<> B(&GEP);
  if (Wide)
    return B.CreatePtrAdd(Where.Base, Low.linear().emitWide(B, *Offset),
                          GEP.getName());
  if (!Analysis.guard().onHost())
    Report.add(remark::div::RejoinedIndex, GEP.getDebugLoc());
  if (uint64_t Bytes = elementBytes(GEP); Arrays && Width == 64 && Bytes)
    Arrays->MostElements =
        std::min(Arrays->MostElements, Index.Hi * Scale / Bytes);

  if (Arrays)
    Arrays->MostQuotients = std::max<unsigned>(
        Arrays->MostQuotients, quotientsOf(Analysis, *Offset).size());
  Polynomial General = *Offset;
  chooseLayout(GEP, Where.Base, *Offset);
  if (Arrays && Arrays->Merged) {
    Analysis.guard().setPurpose(purpose::MergedAxes);
    Polynomial Units = *General.dividedBy({{}, Scale});
    if (Refusal Why = mergeAxes(Analysis, Units, GEP.getParent()))
      Arrays->Impossible = Why;
    else
      Offset = Units * Scale;
  }
  if (Scale > 1 && !Offset->dividedBy({{}, Scale}))
    Offset = General;
  // A dense offset in bytes is still a whole number of elements.
  if (Scale == 1 && !ByBytes)
    while (Scale < 256 && Offset->dividedBy({{}, 2 * Scale}))
      Scale *= 2, Index.Hi /= 2;

  auto Advance = [&](Value *Base, const Polynomial &By, StringRef Name) {
    bool Small = Unsigned31.contains(Index);
    bool Raised = Width > 32 && Index.Lo < 0;
    Value *Narrow = Low.linear().emit(
        B, *By.dividedBy({{}, Scale}) + (Raised ? Bias : 0), Small);
    Type *Element = Scale <= 8 ? static_cast<Type *>(B.getIntNTy(8 * Scale))
                               : ArrayType::get(B.getInt64Ty(), Scale / 8);
    Type *IndexType = DL.getIndexType(GEP.getType());
    if (Raised)
      Base =
          B.CreateGEP(Element, Base, ConstantInt::getSigned(IndexType, -Bias));
    Value *Wide = B.CreateZExt(Narrow, IndexType, "", Small || Raised);
    if (Arrays && isa<CastInst>(Wide) && Wide != Narrow)
      cast<Instruction>(Wide)->setMetadata(HeadroomMetadata,
                                           MDNode::get(B.getContext(), {}));
    return B.CreateGEP(Element, Base, Wide, Name);
  };
  std::optional<Polynomial> Walk =
      Arrays && Width == 64 ? walkOf(GEP, General) : std::nullopt;
  auto Fits = [&](const Polynomial &Part) {
    return Analysis.isWithin(Part, 64, Index * Interval{Scale, Scale},
                             GEP.getParent());
  };
  if (Walk && *Offset == General && Analysis.attempt([&] {
        return Fits(*Walk) && Fits(Where.Offset - *Walk);
      }))
    return Advance(Advance(Where.Base, General - *Walk, "walk.start"), *Walk,
                   GEP.getName());
  return Advance(Where.Base, *Offset, GEP.getName());
}
