//===- Translator.h - From a GPU kernel to host IR --------------*- C++ -*-===//
//
// Writes a new module rather than retargeting the old one, because the host
// lays out types differently and has no address spaces. Every value becomes a
// list of scalars, every pointer an integer of its width on the GPU, and every
// access a checked call into Runtime.h. The result carries no flags, so the
// host's code generator cannot act on poison. Instead each scalar has a shadow
// that says whether it is poison, and its first use is reported.
//
// What cannot be translated becomes an error for the thread that reaches it.
// Device libraries are full of code for other processors that none reaches.
//
//===----------------------------------------------------------------------===//

#ifndef GPUIDX_LIB_HARNESS_CPU_TRANSLATOR_H
#define GPUIDX_LIB_HARNESS_CPU_TRANSLATOR_H

#include "Translation.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm {
class GEPOperator;
} // namespace llvm

namespace gpuidx::harness::cpu {

struct Scalar {
  llvm::Value *Bits = nullptr;
  /// An i32: the site at which the value became poison, or 0.
  llvm::Value *Shadow = nullptr;
};
using Scalars = llvm::SmallVector<Scalar, 1>;
using Operands = llvm::ArrayRef<llvm::Value *>;

/// The scalars of a builtin's result; none if it is not known.
using BuiltinResult = std::optional<llvm::SmallVector<llvm::Value *, 2>>;

class Translator {
public:
  Translator(const llvm::Function &Kernel, Family Target, llvm::Module &Host,
             Translation &Out);
  void translate();

  // What the targets' builtins are written with.

  llvm::IRBuilder<> B;
  const Family Target;
  unsigned warpSize() const { return Out.WarpSize; }
  uint64_t implicitArguments() const;

  llvm::Type *hostType(llvm::Type *Scalar);
  Scalars get(const llvm::Value *V);
  llvm::Value *readId(unsigned Index);
  llvm::Value *laneId();
  /// The bits of an integer or float, zero-extended to i64, and the reverse.
  llvm::Value *toWord(llvm::Value *V);
  llvm::Value *fromWord(llvm::Value *Word, llvm::Type *Type);
  llvm::Value *intrinsic(llvm::Intrinsic::ID Id, Operands Args);
  llvm::Value *mulHigh(llvm::Value *X, llvm::Value *Y, bool Signed);
  llvm::Value *floatOp(FloatOp Op, Operands Args);

  /// The 64-bit address for a pointer in the given address space.
  llvm::Value *generic(llvm::Value *Pointer, unsigned AddressSpace);
  /// Accesses do nothing, and loads give 0, where Predicate is false.
  llvm::Value *load(llvm::Type *Type, llvm::Value *Address, llvm::Align Claimed,
                    llvm::Value *Predicate = nullptr);
  void store(llvm::Value *V, llvm::Value *Address, llvm::Align Claimed,
             llvm::Value *Predicate = nullptr);
  llvm::Value *atomic(llvm::AtomicRMWInst::BinOp Op, llvm::Value *Address,
                      llvm::Value *V);
  /// The old integer, and whether it was replaced, as a struct.
  llvm::Value *compareExchange(llvm::Value *Address, llvm::Value *Old,
                               llvm::Value *New);

  llvm::Value *barrier(llvm::Value *Vote, bool Aligned);
  /// Returns an i64. A null Mask means the lanes that come this way.
  llvm::Value *warp(WarpOp Op, llvm::Value *Mask, llvm::Value *V,
                    llvm::Value *Operand = nullptr);
  /// V as the lane Source has it.
  llvm::Value *shuffle(llvm::Value *Mask, llvm::Value *V, llvm::Value *Source);
  /// Combines V over the lanes; the result has V's type.
  llvm::Value *reduce(WarpOp Op, llvm::Value *Mask, llvm::Value *V);

  void stopIf(llvm::Value *Condition, Incident::Kind What,
              const llvm::Twine &Why);
  void use(llvm::Value *Shadow);
  llvm::Value *either(llvm::Value *ShadowA, llvm::Value *ShadowB);
  llvm::Value *clean() { return B.getInt32(0); }

  /// Calls a function of this process. A first parameter that is a pointer gets
  /// the thread, and integers are zero-extended to fit.
  template <typename R, typename... Params>
  llvm::Value *callHost(R (*Callee)(Params...), Operands Args) {
    return callHost(
        reinterpret_cast<uintptr_t>(Callee),
        llvm::FunctionType::get(typeOf<R>(), {typeOf<Params>()...}, false),
        Args);
  }
  /// The same for one that waits for other threads. It gets the site last.
  template <typename F> llvm::Value *callWaiting(F *Callee, Operands Args) {
    Out.Cooperative = true;
    llvm::SmallVector<llvm::Value *> All(Args);
    All.push_back(site());
    return callHost(Callee, All);
  }

private:
  template <typename T> llvm::Type *typeOf() {
    if constexpr (std::is_void_v<T>)
      return B.getVoidTy();
    else if constexpr (std::is_pointer_v<T>)
      return B.getPtrTy();
    else if constexpr (std::is_same_v<T, double>)
      return B.getDoubleTy();
    else
      return B.getIntNTy(sizeof(T) * 8);
  }
  llvm::Value *callHost(uintptr_t Callee, llvm::FunctionType *Type,
                        Operands Args);

  // Translator.cpp: functions, control flow and shadows.
  llvm::Function *hostFunction(const llvm::Function &F);
  void translateEntry();
  void fillBuiltinVariables();
  void translateFunction(const llvm::Function &F);
  void bindArguments(const llvm::Function &F);
  void completePhis(const llvm::BasicBlock &Block);
  Scalars translateInstruction(const llvm::Instruction &I);
  void translateTerminator(const llvm::Instruction &I);
  void translateReturn(const llvm::ReturnInst &Return);
  Scalars cannotRun(const llvm::Twine &What, llvm::Type *Result);
  llvm::Value *site(const llvm::Twine &What = "");
  llvm::Value *poisonIf(llvm::Value *Condition, llvm::Value *Shadow);
  void limit(Scalars &Values, const llvm::ConstantRange &Range);
  void use(const Scalars &Values);

  // Constants.cpp
  Scalars translateConstant(const llvm::Constant &C);
  std::optional<llvm::APInt> evaluate(const llvm::Constant &C);
  std::optional<uint64_t> addressOf(const llvm::GlobalVariable &G);
  bool writeInitializer(const llvm::Constant &C, uint8_t *Bytes);
  uint64_t apertureOf(unsigned AddressSpace) const;

  // Arithmetic.cpp
  Scalars translateElementwise(const llvm::Instruction &I);
  Scalar translateBinary(const llvm::BinaryOperator &I, Scalar X, Scalar Y);
  Scalar translateDivision(const llvm::BinaryOperator &I, Scalar X, Scalar Y);
  Scalar translateShift(const llvm::BinaryOperator &I, Scalar X, Scalar Y);
  Scalar translateCast(const llvm::CastInst &I, Scalar X);
  Scalars translateBitCast(const llvm::BitCastInst &I);
  Scalars translateRearrangement(const llvm::Instruction &I);

  // Accesses.cpp
  llvm::Value *address(const llvm::Value *Pointer);
  llvm::Value *accessOf(uint64_t Size, llvm::Align Claimed,
                        llvm::Value *Predicate);
  llvm::Value *allocate(llvm::Value *Size, llvm::Type *Pointer);
  llvm::Value *fromGeneric(llvm::Value *Address, llvm::Type *Pointer);
  Scalar translateGEP(const llvm::GEPOperator &GEP,
                      llvm::ArrayRef<Scalar> Inputs);
  Scalars loadValue(llvm::Type *Type, llvm::Value *Address, llvm::Align A);
  Scalars translateAccess(const llvm::Instruction &I);

  // Calls.cpp
  Scalars translateCall(const llvm::CallInst &Call);
  Scalars callDefined(const llvm::CallInst &Call, const llvm::Function &Callee);
  std::optional<Scalars> translateIntrinsic(const llvm::CallInst &Call);
  std::optional<Scalars> translateLanes(const llvm::CallInst &Call);
  BuiltinResult translateLane(const llvm::CallInst &Call, Operands Args,
                              llvm::Value *&Shadow);

  const llvm::Function &Kernel;
  const llvm::DataLayout &Layout;
  llvm::Module &Host;
  Translation &Out;

  llvm::DenseMap<const llvm::Function *, llvm::Function *> Functions;
  llvm::SmallVector<const llvm::Function *> Pending;
  llvm::DenseMap<const llvm::GlobalVariable *, std::optional<uint64_t>>
      Addresses;

  // Of the function that is being translated.
  llvm::DenseMap<const llvm::Value *, Scalars> Values;
  llvm::DenseMap<const llvm::BasicBlock *, llvm::BasicBlock *> Blocks;
  const llvm::Instruction *Current = nullptr;
  llvm::Value *ThisThread = nullptr, *FrameMark = nullptr;
};

/// One lane of a call to a function that the module only declares.
struct BuiltinCall {
  llvm::StringRef Name;
  /// Pointers among them are already generic.
  Operands Args;
  /// The host's type for the first scalar of the result, or void.
  llvm::Type *Result;
};

inline BuiltinResult resultOf(llvm::Value *V) {
  return V ? BuiltinResult({V}) : std::nullopt;
}
inline BuiltinResult noValue() { return BuiltinResult(std::in_place); }

/// The names come without "llvm.nvvm.", "llvm.amdgcn." and "air.".
BuiltinResult translateNVVM(Translator &T, const BuiltinCall &Call);
BuiltinResult translateAMDGCN(Translator &T, const BuiltinCall &Call);
BuiltinResult translateAIR(Translator &T, const BuiltinCall &Call);
/// AIR's, libdevice's and OCML's math, where the module has no body for it.
llvm::Value *translateMath(Translator &T, const BuiltinCall &Call);
/// The same, for a plain name such as "pow".
llvm::Value *evaluateOnHost(Translator &T, const BuiltinCall &Call);
/// An operation such as "rcp.approx.ftz.f32" or "ui2f.rp"; null if unknown.
llvm::Value *translatePTXFloat(Translator &T, const BuiltinCall &Call);
/// A special register such as "tid.x"; null if unknown.
llvm::Value *readPTXRegister(Translator &T, llvm::StringRef Name);
/// The value of an AIR kernel's id or size parameter; null if unknown.
llvm::Value *readAIRBuiltin(Translator &T, llvm::StringRef Name, unsigned Dim);
std::optional<Scalars> translateInlinePTX(Translator &T,
                                          const llvm::CallInst &Call);
std::optional<Scalars> translateOpenCL(Translator &T,
                                       const llvm::CallInst &Call);
/// An i64 such as "get_global_id" or "BuiltInWorkDim"; null if unknown. Dim is
/// null for those that take none.
llvm::Value *readOpenCLBuiltin(Translator &T, llvm::StringRef Name,
                               llvm::Value *Dim);
/// A Div, Sqrt or Rsqrt that errs as far as OpenCL allows, if the options say
/// so; null for a type in which it has no such freedom.
llvm::Value *estimateInOpenCL(Translator &T, FloatOp::Opcode Op, Operands Args);

} // namespace gpuidx::harness::cpu

#endif
