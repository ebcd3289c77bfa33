//===- Binary.cpp - A round trip that loses nothing -----------------------===//
//
// IR has no place for much that a .spv can say. So a binary is optimized only
// if all that it uses is known to be carried, and what was written is read
// again and held against it. Otherwise the driver hands the input back.
//
//===----------------------------------------------------------------------===//

#include "Binary.h"
#include "SPIRV.h"
#include "gpuidx/Compat.h"
#include "gpuidx/Toolchain/Utilities.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;
using namespace gpuidx::spirv;

static constexpr StringLiteral Magic = "\x03\x02\x23\x07",
                               SwappedMagic = "\x07\x23\x02\x03";

/// The writers use these only for code that cannot do without.
static constexpr StringLiteral NeededExtensions[] = {
    "SPV_EXT_relaxed_printf_string_address_space",
    "SPV_EXT_shader_atomic_float16_add",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_INTEL_bfloat16_conversion",
    "SPV_INTEL_split_barrier",
    "SPV_INTEL_subgroups",
    "SPV_KHR_float_controls",
    "SPV_KHR_shader_clock",
    "SPV_KHR_subgroup_rotate",
    "SPV_KHR_uniform_group_instructions"};
/// They use these wherever they may, so only a binary that had them gets them.
static constexpr StringLiteral OptionalExtensions[] = {
    "SPV_KHR_linkonce_odr", "SPV_KHR_no_integer_wrap_decoration"};
/// These only tell an optimizer what it may assume, and are dropped.
static constexpr StringLiteral HintExtensions[] = {
    "SPV_INTEL_fp_fast_math_mode", "SPV_INTEL_memory_access_aliasing",
    "SPV_INTEL_unstructured_loop_controls", "SPV_KHR_expect_assume",
    "SPV_KHR_non_semantic_info"};

/// These have their equals in IR, or are such hints.
static constexpr StringLiteral KnownDecorations[] = {
    "AliasScopeINTEL", "Aliased",
    "Alignment",       "BuiltIn",
    "CPacked",         "Constant",
    "FPFastMathMode",  "FPRoundingMode",
    "FuncParamAttr",   "LinkageAttributes",
    "MaxByteOffset",   "NoAliasINTEL",
    "NoSignedWrap",    "NoUnsignedWrap",
    "Restrict",        "SaturatedConversion",
    "Volatile"};
static constexpr StringLiteral UnknownCapabilities[] = {
    "DeviceEnqueue", "NamedBarrier", "PipeStorage", "Pipes"};
/// Every OpenCL device with 64-bit addresses has these.
static constexpr StringLiteral UniversalCapabilities[] = {
    "Addresses", "Float16Buffer", "Int16",   "Int64",
    "Int8",      "Kernel",        "Linkage", "Vector16"};

/// The modes for which a kernel has metadata of its own: the required and
/// hinted sizes of work-groups, the hinted vector type, the sub-groups' size.
static constexpr unsigned ModesOnKernels[] = {17, 18, 30, 35};
static constexpr unsigned VolatileDecoration = 21, RoundingDecoration = 39;

bool spirv::isBinary(StringRef Bytes) {
  return Bytes.starts_with(Magic) || Bytes.starts_with(SwappedMagic);
}

static std::string inLittleEndian(StringRef Binary) {
  std::string Bytes = Binary.str();
  if (Binary.starts_with(SwappedMagic))
    for (auto Word = Bytes.begin(); Bytes.end() - Word >= 4; Word += 4)
      std::reverse(Word, Word + 4);
  return Bytes;
}

/// Whether the instructions' lengths add up, and the last ends a function. The
/// translator takes a part of a file for the whole, and hangs on a length of 0.
static bool isWhole(StringRef Binary) {
  constexpr StringRef FunctionEnd("\x38\0\1\0", 4);
  size_t At = 20;
  for (size_t Words = 1; Words && At + 4 <= Binary.size(); At += 4 * Words)
    Words = support::endian::read16le(Binary.data() + At + 2);
  return At == Binary.size() && Binary.ends_with(FunctionEnd);
}

/// F, and the functions that it may call.
static SmallSetVector<Function *, 8> reachedFrom(Function &F) {
  SmallSetVector<Function *, 8> Reached;
  Reached.insert(&F);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (Instruction &I : instructions(*Reached[Next]))
      for (Value *Operand : I.operands())
        if (auto *Callee = dyn_cast<Function>(Operand))
          Reached.insert(Callee);
  return Reached;
}

static bool isProduct(const Value &V) {
  return Operator::getOpcode(&V) == Instruction::FMul;
}

static bool isSum(const Value &V) {
  return is_contained({Instruction::FAdd, Instruction::FSub},
                      Operator::getOpcode(&V));
}

static void addMode(Function &Kernel, ArrayRef<unsigned> Mode) {
  LLVMContext &Context = Kernel.getContext();
  SmallVector<Metadata *> Operands = {ValueAsMetadata::get(&Kernel)};
  for (unsigned Word : Mode)
    Operands.push_back(ValueAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(Context), Word)));
  NamedMDNode *List =
      Kernel.getParent()->getOrInsertNamedMetadata(ExecutionModes);
  if (MDNode *Entry = MDNode::get(Context, Operands);
      !is_contained(List->operands(), Entry))
    List->addOperand(Entry);
}

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

/// Something of a binary's that IR cannot carry; empty if there is none.
static std::string firstUnknown(const Summary &Has) {
  for (const std::string &Name : Has.Extensions)
    if (!is_contained(NeededExtensions, Name) &&
        !is_contained(OptionalExtensions, Name) &&
        !is_contained(HintExtensions, Name))
      return "the extension " + Name;
  for (const std::string &Name : Has.Capabilities)
    if (is_contained(UnknownCapabilities, Name))
      return "the capability " + Name;
  for (const std::string &Name : Has.Decorations)
    if (!is_contained(KnownDecorations, Name))
      return Name == "SpecId" ? "specialization constants"
                              : "the decoration " + Name;
  return "";
}

static bool hasDecoration(const MDNode *List, unsigned Which) {
  return List && any_of(List->operands(), [&](const MDOperand &Entry) {
           return mdconst::extract<ConstantInt>(
                      cast<MDNode>(Entry)->getOperand(0))
               ->equalsInt(Which);
         });
}

/// The translator repeats each decoration as metadata, which the writers would
/// obey even after a pass has dropped the flag. Returns as `firstUnknown`.
static std::string dropDecorations(Module &M) {
  constexpr StringLiteral Key = "spirv.Decorations";
  std::string Unknown;
  for (GlobalObject &G : M.global_objects()) {
    if (hasDecoration(G.getMetadata(Key), VolatileDecoration))
      Unknown = "a volatile variable";
    G.setMetadata(Key, nullptr);
    G.setMetadata("spirv.ParameterDecorations", nullptr);
  }
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      // A conversion's rounding is in its builtin's name.
      if (!calledStem(I).contains("Convert") &&
          hasDecoration(I.getMetadata(Key), RoundingDecoration))
        Unknown = "rounding modes on arithmetic";
      if (hasDecoration(I.getMetadata(Key), VolatileDecoration))
        Unknown = "a volatile variable";
      I.setMetadata(Key, nullptr);
    }
  return Unknown;
}

/// Puts the modes into M. Where a driver may contract, so may LLVM.
static void adoptModes(Module &M, const Summary &Has) {
  if (NamedMDNode *Some = M.getNamedMetadata(ExecutionModes))
    Some->eraseFromParent();
  SmallPtrSet<Function *, 16> Exact;
  for (const auto &[Name, Modes] : Has.Modes) {
    Function *Kernel = M.getFunction(Name);
    if (!Kernel)
      continue;
    for (const std::vector<unsigned> &Mode : Modes)
      if (!is_contained(ModesOnKernels, Mode[0]))
        addMode(*Kernel, Mode);
    if (Modes.count({ContractionOff}))
      for (Function *F : reachedFrom(*Kernel))
        Exact.insert(F);
  }
  for (Function &F : M)
    if (!Exact.contains(&F))
      for (Instruction &I : instructions(F))
        if (isProduct(I) || isSum(I))
          I.setHasAllowContract(true);
}

Expected<std::unique_ptr<Module>> spirv::read(MemoryBufferRef Input,
                                              LLVMContext &Context) {
  auto M = std::make_unique<Module>(Input.getBufferIdentifier(), Context);
  M->setTargetTriple(compat::asArgument(Triple("spir64-unknown-unknown")));
  std::string Binary = inLittleEndian(Input.getBuffer());
  if (!isWhole(Binary))
    return moduleError(*M, IsCutShort);
  Expected<Summary> Has = summarizeHead(*M, Binary);
  if (!Has)
    return Has.takeError();
  if (!Has->IsPhysical || !Has->Capabilities.count("Kernel"))
    return moduleError(*M, IsAShader);
  if (!Has->Has64BitAddresses)
    return moduleError(*M, Has32BitAddresses);

  std::string Unknown = firstUnknown(*Has);
  Expected<std::unique_ptr<Module>> Read = translateToIR(*M, Binary);
  if (Read)
    M = std::move(*Read);
  else if (Unknown.empty())
    return Read.takeError();
  else
    consumeError(Read.takeError());
  if (Unknown.empty()) {
    if (Error E = summarize(*M, Binary).moveInto(*Has))
      return E;
    adoptModes(*M, *Has);
    Unknown = firstUnknown(*Has);
  }
  if (Unknown.empty())
    Unknown = dropDecorations(*M);
  setOriginalCode(*M, Input.getBuffer(),
                  Unknown.empty() ? "" : "LLVM IR cannot carry " + Unknown);
  return M;
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

/// Whether Kernel has a product and a sum that may fuse, and none that must
/// not. SPIR-V can only say so of a whole kernel.
static bool mayContract(Function &Kernel) {
  bool Product = false, Sum = false;
  for (Function *F : reachedFrom(Kernel))
    for (Instruction &I : instructions(*F)) {
      if (!isProduct(I) && !isSum(I))
        continue;
      if (I.hasAllowContract())
        (isSum(I) ? Sum : Product) = true;
      else if (isSum(I) ||
               !all_of(I.users(), IsaPred<FPToUIInst, FPToSIInst, FCmpInst>))
        return false;
    }
  return Product && Sum;
}

/// What a host must know of a kernel's parameter. An image's type has its
/// access.
static std::string describe(const Argument &A) {
  std::string Text;
  raw_string_ostream OS(Text);
  A.getType()->print(OS);
  if (Type *Copied = A.getParamByValType())
    OS << A.getParent()->getDataLayout().getTypeAllocSize(Copied);
  return Text;
}

/// What must be the same in the module that is written and in the result.
static std::set<std::string> facts(const Module &M) {
  std::set<std::string> Facts;
  for (const GlobalObject &G : M.global_objects()) {
    std::string Name = G.getName().str();
    auto *F = dyn_cast<Function>(&G);
    if (G.isDeclaration()) {
      // A writer may pass over a rounding mode in a builtin's name.
      if (!G.use_empty() && !(F && F->isIntrinsic()))
        Facts.insert("the use of " + stem(Name).str());
    } else if (F && F->getCallingConv() == CallingConv::SPIR_KERNEL) {
      Facts.insert("the kernel " + Name);
      for (const Argument &A : F->args())
        Facts.insert(("parameter " + Twine(A.getArgNo() + 1) + " of " + Name +
                      " (" + describe(A) + ")")
                         .str());
    } else if (G.hasExternalLinkage()) {
      Facts.insert("the symbol " + Name);
    }
  }
  return Facts;
}

static Error checkResult(const Module &M, const std::set<std::string> &Facts,
                         const Summary &Before, StringRef Binary) {
  auto Differs = [&](const Twine &How) {
    return moduleError(M, "writing it again would " + How);
  };
  Expected<Summary> After = summarize(M, Binary);
  if (!After)
    return After.takeError();
  if (After->Minor > Before.Minor)
    return Differs("need SPIR-V 1." + Twine(After->Minor));
  for (const std::string &Name : After->Extensions)
    if (!Before.Extensions.count(Name))
      return Differs("need the extension " + Name);
  for (const std::string &Name : After->Capabilities)
    if (!Before.Capabilities.count(Name) &&
        !is_contained(UniversalCapabilities, Name))
      return Differs("need the capability " + Name);
  // A writer takes a builtin that it does not know for a function of the
  // user's.
  for (const std::string &Name : After->Imports)
    if (!Before.Imports.count(Name))
      return Differs("need the function " + stem(Name));
  for (const auto &[Name, Modes] : Before.Modes) {
    if (!After->Modes.contains(Name))
      return Differs("lose the kernel " + Name);
    for (const std::vector<unsigned> &Mode : Modes)
      if (!After->Modes[Name].count(Mode))
        return Differs("lose execution mode " + Twine(Mode[0]) + " of " + Name);
  }

  Expected<std::unique_ptr<Module>> Again = translateToIR(M, Binary);
  if (!Again)
    return Again.takeError();
  std::set<std::string> Kept = facts(**Again);
  for (const std::string &Fact : Facts)
    if (!Kept.count(Fact))
      return Differs("lose " + Fact);
  return Error::success();
}

/// As clang writes it, unless the triple names a version.
static unsigned minorVersion(const Module &M) {
  return compat::triple(M).getSubArch() == Triple::NoSubArch
             ? 4
             : compat::triple(M).getSubArch() - Triple::SPIRVSubArch_v10;
}

/// PoCL gives all work-groups the same local arrays, unless the module says
/// that its source was OpenCL C. To the translator, version 2.1 means C++.
static void claimOpenCLC(Module &M) {
  for (StringRef Name : {"spirv.Source", "opencl.cxx.version"})
    if (NamedMDNode *Other = M.getNamedMetadata(Name))
      Other->eraseFromParent();
  auto Version = [&](unsigned Major, unsigned Minor) {
    IRBuilder<> B(M.getContext());
    return MDNode::get(M.getContext(),
                       {ValueAsMetadata::get(B.getInt32(Major)),
                        ValueAsMetadata::get(B.getInt32(Minor))});
  };
  NamedMDNode *List = M.getOrInsertNamedMetadata("opencl.ocl.version");
  MDNode *Own = List->getNumOperands() ? List->getOperand(0) : nullptr;
  List->clearOperands();
  List->addOperand(
      is_contained({Version(1, 0), Version(1, 1), Version(1, 2), Version(3, 0)},
                   Own)
          ? Own
          : Version(2, 0));
}

/// Neither writer knows `__spirv_ocl_vloadn_Rint4`, and the back end writes the
/// rounding mode of `__spirv_ocl_vstore_halfn_r` as an id. OpenCL C has the
/// last argument of each in its name: `vload4`, `vstore_half4_rtz`.
static void respellVectorAccess(CallInst &Call) {
  StringRef Stem = calledStem(Call);
  if (Stem.empty() || Call.arg_empty())
    return;
  StringRef Parameters = Call.getCalledOperand()->getName().split(Stem).second;
  bool Loads = Stem.starts_with("__spirv_ocl_vload");
  if (!Loads &&
      !(Stem.starts_with("__spirv_ocl_vstore") && Stem.consume_back("_r")))
    return;
  SmallVector<Value *> Arguments(Call.args());
  std::string Name =
      Stem.split("_ocl_").second.split("_R").first.rtrim('n').str();
  if (auto *Vector =
          dyn_cast<FixedVectorType>((Loads ? &Call : Arguments[0])->getType()))
    Name += utostr(Vector->getNumElements());
  if (!Loads) {
    auto *Mode = dyn_cast<ConstantInt>(Arguments.back());
    if (!Mode || Mode->uge(Roundings.size()))
      return;
    Name += Roundings[Mode->getZExtValue()];
  }
  if (Arguments.size() > 2) {
    Arguments.pop_back();
    Parameters.consume_back("i");
  }
  IRBuilder<> B(&Call);
  Call.replaceAllUsesWith(
      callBuiltin(B, Call.getType(),
                  "_Z" + Twine(Name.size()) + Name + Parameters, Arguments));
  Call.eraseFromParent();
}

Expected<std::string> spirv::write(Module &M) {
  std::optional<Summary> Before;
  Allowance Allowed{minorVersion(M), {}};
  if (StringRef Original = originalCode(M); !Original.empty()) {
    if (Error E = summarize(M, inLittleEndian(Original)).moveInto(Before))
      return E;
    Allowed.Minor = Before->Minor;
    for (const std::string &Name : Before->Extensions)
      if (!is_contained(HintExtensions, Name))
        Allowed.Extensions.insert(Name);
  } else {
    for (StringRef Name : NeededExtensions)
      Allowed.Extensions.emplace(Name);
  }
  forgetAssembly(M);
  claimOpenCLC(M);

  // With this list, even an empty one, the back end adds no mode of its own.
  M.getOrInsertNamedMetadata(ExecutionModes);
  for (Function &F : M)
    if (F.getCallingConv() == CallingConv::SPIR_KERNEL && !F.isDeclaration() &&
        !mayContract(F))
      addMode(F, ContractionOff);
  if (Error E = legalize(M))
    return E;

  std::set<std::string> Facts = facts(M);
  for (Function &F : make_early_inc_range(M)) {
    for (User *By : make_early_inc_range(F.users()))
      if (auto *Call = dyn_cast<CallInst>(By))
        respellVectorAccess(*Call);
    if (F.isDeclaration() && F.use_empty())
      F.eraseFromParent();
  }
  Expected<std::string> Binary = runWriter(M, Allowed);
  if (Binary && Before)
    if (Error E = checkResult(M, Facts, *Before, *Binary))
      return E;
  return Binary;
}
