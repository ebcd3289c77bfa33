//===- Builtins.cpp - OpenCL's builtins, by their names -------------------===//
//
// A thread's global id in x has three spellings:
//
//   call @_Z13get_global_idj(i32 0)                       OpenCL C
//   call @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)   the translator, SYCL
//   load from @__spirv_BuiltInGlobalInvocationId          SYCL, Julia
//
//===----------------------------------------------------------------------===//

#include "SPIRV.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpuidx;
using namespace gpuidx::spirv;

/// Indexed by Query.
static constexpr std::pair<StringLiteral, StringLiteral> Queries[] = {
    {"get_local_id", "__spirv_BuiltInLocalInvocationId"},
    {"get_group_id", "__spirv_BuiltInWorkgroupId"},
    {"get_enqueued_local_size", "__spirv_BuiltInEnqueuedWorkgroupSize"},
    {"get_num_groups", "__spirv_BuiltInNumWorkgroups"},
    {"get_global_id", "__spirv_BuiltInGlobalInvocationId"},
    {"get_global_size", "__spirv_BuiltInGlobalSize"},
    {"get_local_size", "__spirv_BuiltInWorkgroupSize"},
    {"get_global_offset", "__spirv_BuiltInGlobalOffset"}};

StringRef spirv::stem(StringRef Name) {
  size_t Length;
  if (StringRef Rest = Name;
      Rest.consume_front("_Z") && !Rest.consumeInteger(10, Length))
    return Rest.take_front(Length);
  return Name;
}

StringRef spirv::calledStem(const Value &V) {
  auto *Call = dyn_cast<CallInst>(&V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isDeclaration() ? stem(Callee->getName()) : "";
}

std::optional<Query> spirv::queryNamed(StringRef Name) {
  for (auto [What, Names] : enumerate(Queries))
    if (stem(Name) == Names.second ||
        (stem(Name) == Names.first && Name != Names.first))
      return Query(What);
  return std::nullopt;
}

/// The query and the first dimension that V loads.
static std::optional<std::pair<Query, unsigned>> loaded(const Value &V) {
  auto *Load = dyn_cast<LoadInst>(&V);
  if (!Load || !Load->isSimple() || !V.getType()->isIntOrIntVectorTy())
    return std::nullopt;
  const Value *Pointer = Load->getPointerOperand();
  APInt Offset(64, 0);
  auto *Variable =
      dyn_cast<GlobalVariable>(Pointer->stripAndAccumulateConstantOffsets(
          Load->getDataLayout(), Offset, /*AllowNonInbounds=*/true));
  std::optional<Query> What = Variable && Variable->isDeclaration()
                                  ? queryNamed(Variable->getName())
                                  : std::nullopt;
  if (!What || Offset.urem(8) || Offset.uge(24))
    return std::nullopt;
  return std::pair(*What, unsigned(Offset.getZExtValue() / 8));
}

std::optional<std::pair<Query, unsigned>> spirv::answered(const Value &V) {
  uint64_t Dim;
  if (!V.getType()->isIntegerTy(64))
    return std::nullopt;
  if (auto *Call = dyn_cast<CallInst>(&V)) {
    std::optional<Query> What =
        calledStem(V).empty() ? std::nullopt
                              : queryNamed(Call->getCalledOperand()->getName());
    if (!What || Call->arg_size() != 1 ||
        !match(Call->getArgOperand(0), m_ConstantInt(Dim)) || Dim > 2)
      return std::nullopt;
    return std::pair(*What, unsigned(Dim));
  }
  if (Value *Vector;
      match(&V, m_ExtractElt(m_Value(Vector), m_ConstantInt(Dim))))
    if (auto All = loaded(*Vector); All && Dim < 3 - All->second)
      return std::pair(All->first, unsigned(All->second + Dim));
  return loaded(V);
}

bool spirv::hidesQuery(const Instruction &I) {
  auto IsQuery = [](const Value *Operand) {
    auto *G = dyn_cast<GlobalValue>(getUnderlyingObject(Operand));
    StringRef Stem = G && G->isDeclaration() ? stem(G->getName()) : "";
    // Any other such variable would pass for a constant.
    if (isa_and_nonnull<GlobalVariable>(G) &&
        Stem.starts_with("__spirv_BuiltIn"))
      return Stem != "__spirv_BuiltInWorkDim";
    return queryNamed(G ? G->getName() : "") || Stem.ends_with("_linear_id") ||
           is_contained({"__spirv_BuiltInGlobalLinearId",
                         "__spirv_BuiltInLocalInvocationIndex"},
                        Stem);
  };
  if (answered(I) || isa<GetElementPtrInst, AddrSpaceCastInst>(I) ||
      none_of(I.operands(), IsQuery))
    return false;
  return !loaded(I) || !I.getType()->isVectorTy() ||
         !all_of(I.users(), [](const User *U) { return answered(*U); });
}

static std::string mangled(StringRef Stem, StringRef Parameters) {
  return ("_Z" + Twine(Stem.size()) + Stem + Parameters).str();
}

static void makePure(Function &F) {
  F.setDoesNotAccessMemory();
  F.setDoesNotThrow();
  F.setWillReturn();
  F.setNotConvergent();
}

Value *spirv::ask(IRBuilderBase &B, Query What, unsigned Dim) {
  auto [InOpenCL, InSPIRV] = Queries[unsigned(What)];
  return call(B,
              declare(*B.GetInsertBlock()->getModule(), mangled(InOpenCL, "j"),
                      mangled(InSPIRV, "i"),
                      FunctionType::get(B.getInt64Ty(), B.getInt32Ty(), false)),
              B.getInt32(Dim));
}

bool spirv::isPure(const Function &F) {
  // Those of OpenCL.std that take no pointer, but for the estimates.
  static const StringSet<> Stems = {
      "abs",         "abs_diff",  "acos",        "acosh",   "acospi",
      "add_sat",     "asin",      "asinh",       "asinpi",  "atan",
      "atan2",       "atan2pi",   "atanh",       "atanpi",  "bitselect",
      "cbrt",        "ceil",      "clamp",       "clz",     "copysign",
      "cos",         "cosh",      "cospi",       "cross",   "ctz",
      "degrees",     "distance",  "dot",         "erf",     "erfc",
      "exp",         "exp10",     "exp2",        "expm1",   "fabs",
      "fclamp",      "fdim",      "floor",       "fma",     "fmax",
      "fmax_common", "fmin",      "fmin_common", "fmod",    "hadd",
      "hypot",       "ilogb",     "isfinite",    "isinf",   "isnan",
      "isnormal",    "ldexp",     "length",      "lgamma",  "log",
      "log10",       "log1p",     "log2",        "logb",    "mad",
      "mad24",       "mad_hi",    "mad_sat",     "max",     "maxmag",
      "min",         "minmag",    "mix",         "mul24",   "mul_hi",
      "nextafter",   "normalize", "popcount",    "pow",     "pown",
      "powr",        "radians",   "remainder",   "rhadd",   "rint",
      "rootn",       "rotate",    "round",       "rsqrt",   "select",
      "sign",        "signbit",   "sin",         "sinh",    "sinpi",
      "smoothstep",  "sqrt",      "step",        "sub_sat", "tan",
      "tanh",        "tanpi",     "tgamma",      "trunc",   "upsample"};
  auto IsNumber = [](Type *Ty) {
    return Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy();
  };
  StringRef Stem = stem(F.getName());
  if (Stem == F.getName() || F.arg_empty() || F.isVarArg() ||
      !all_of(F.getFunctionType()->subtypes(), IsNumber))
    return false;
  // A function of another module may have any name but the builtins' own.
  static const Regex Conversion(
      "^convert_(u?(char|short|int|long)|half|float|double)(2|3|4|8|16)?"
      "(_sat)?(_rt[enpz])?$");
  static const Regex Estimate(
      "^((native|half)_(cos|divide|exp|exp10|exp2|log|log10|log2|powr|recip|"
      "rsqrt|sin|sqrt|tan)|fast_(distance|length|normalize))$");
  if (Stem.consume_front("__spirv_ocl_") && !Stem.consume_front("s_"))
    Stem.consume_front("u_");
  return Stems.contains(Stem) || Conversion.match(Stem) ||
         Estimate.match(Stem) || Stem.starts_with("__spirv_ConvertFTo") ||
         is_contained({"__spirv_IsNan", "__spirv_IsInf", "__spirv_IsFinite",
                       "__spirv_Dot", "__spirv_BitCount"},
                      Stem);
}

bool spirv::isOfSubGroups(StringRef Name) {
  Name = stem(Name);
  return Name.contains("sub_group") || Name.contains_insensitive("subgroup") ||
         Name.starts_with("__spirv_Group") || Name.starts_with("llvm.spv.wave");
}

bool spirv::speaksOpenCL(const Module &M) {
  return any_of(M, [](const Function &F) {
    return F.isDeclaration() && queryNamed(F.getName()) &&
           stem(F.getName()).starts_with("get_");
  });
}

Function *spirv::declare(Module &M, StringRef InOpenCL, StringRef InSPIRV,
                         FunctionType *Type) {
  StringRef Name = speaksOpenCL(M) ? InOpenCL : InSPIRV;
  Function *F = M.getFunction(Name);
  if (F)
    return F;
  F = Function::Create(Type, GlobalValue::ExternalLinkage, Name, M);
  F->setCallingConv(CallingConv::SPIR_FUNC);
  F->setDoesNotThrow();
  if (queryNamed(Name) || isPure(*F))
    makePure(*F);
  else
    F->setConvergent();
  return F;
}

CallInst *spirv::call(IRBuilderBase &B, Function *Builtin,
                      ArrayRef<Value *> Arguments) {
  CallInst *Call = B.CreateCall(Builtin, Arguments);
  Call->setCallingConv(Builtin->getCallingConv());
  return Call;
}

/// Asks for each dimension that I loads, unless it is a lone i64. InstCombine
/// would cut an id to an int by loading a <6 x i32>, which SPIR-V lacks.
static bool splitLoad(Instruction &I) {
  auto Asked = loaded(I);
  if (!Asked || answered(I))
    return false;
  unsigned Bits = I.getType()->getPrimitiveSizeInBits(),
           Count = divideCeil(Bits, 64);
  if (Asked->second + Count > 3 || (Bits % 64 && Count > 1))
    return false;
  IRBuilder<> B(&I);
  Value *All = PoisonValue::get(FixedVectorType::get(B.getInt64Ty(), Count));
  for (unsigned Lane = 0; Lane < Count; ++Lane)
    All = B.CreateInsertElement(All, ask(B, Asked->first, Asked->second + Lane),
                                Lane);
  if (Bits < 64)
    All = B.CreateTrunc(B.CreateExtractElement(All, uint64_t(0)),
                        B.getIntNTy(Bits));
  I.replaceAllUsesWith(B.CreateBitCast(All, I.getType()));
  I.eraseFromParent();
  return true;
}

bool spirv::describeBuiltins(Module &M) {
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      Changed |= splitLoad(I);
  for (Function &F : M) {
    if (!F.isDeclaration() || !(queryNamed(F.getName()) || isPure(F)))
      continue;
    // Clang makes every call convergent, which keeps LLVM from moving it.
    makePure(F);
    for (User *By : F.users())
      if (auto *Call = dyn_cast<CallInst>(By))
        Call->setNotConvergent();
    Changed = true;
  }
  return Changed;
}
