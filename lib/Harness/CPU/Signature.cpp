//===- Signature.cpp - What a kernel expects of a launch ------------------===//

#include "gpuidx/Harness/Signature.h"
#include "gpuidx/Compat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::harness;

using Field = harness::Argument::Field;

Expected<Family> harness::familyOf(const Module &M) {
  Triple T = compat::triple(M);
  if (M.getNamedMetadata("air.kernel"))
    return Family::AIR;
  if (T.isAMDGCN())
    return Family::AMDGPU;
  if (T.getArch() == Triple::nvptx64)
    return Family::NVPTX;
  if (is_contained({Triple::spirv64, Triple::spir64}, T.getArch()) &&
      T.getOS() != Triple::Vulkan && T.getVendor() != Triple::AMD)
    return Family::SPIRV;
  return createStringError("the target '" + T.str() +
                           "' is not 64-bit NVPTX, AMDGPU, AIR or OpenCL's "
                           "SPIR-V");
}

/// The entries of the named list whose first operand is F.
static SmallVector<const MDNode *, 2> entriesFor(const Function &F,
                                                 StringRef List) {
  SmallVector<const MDNode *, 2> Entries;
  if (const NamedMDNode *All = F.getParent()->getNamedMetadata(List))
    for (const MDNode *Entry : All->operands())
      if (Entry->getNumOperands() &&
          mdconst::dyn_extract_or_null<Function>(Entry->getOperand(0)) == &F)
        Entries.push_back(Entry);
  return Entries;
}

static bool hasKey(const MDNode &Node, StringRef Key) {
  return any_of(Node.operands(),
                [&](const MDOperand &Op) { return Op && Op.equalsStr(Key); });
}

/// The integer that follows the string Key in Node, or 0.
static uint64_t numberAfter(const MDNode &Node, StringRef Key) {
  for (unsigned I = 1; I < Node.getNumOperands(); ++I)
    if (Node.getOperand(I - 1) && Node.getOperand(I - 1).equalsStr(Key))
      if (auto *N =
              mdconst::dyn_extract_or_null<ConstantInt>(Node.getOperand(I)))
        return N->getZExtValue();
  return 0;
}

static uint64_t nvvmAnnotation(const Function &F, StringRef Key) {
  for (const MDNode *Entry : entriesFor(F, "nvvm.annotations"))
    if (uint64_t Value = numberAfter(*Entry, Key))
      return Value;
  return 0;
}

static bool isKernel(const Function &F) {
  return !F.isDeclaration() &&
         (F.getCallingConv() == CallingConv::PTX_Kernel ||
          F.getCallingConv() == CallingConv::AMDGPU_KERNEL ||
          F.getCallingConv() == CallingConv::SPIR_KERNEL ||
          nvvmAnnotation(F, "kernel") || !entriesFor(F, "air.kernel").empty());
}

/// "copy" for `void ns::copy<float>(float *)`, and for Numba's tagged names.
static std::string baseName(const Function &F) {
  std::string Name = F.getName().str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Name.c_str()) || !Demangler.isFunction())
    return Name;
  std::unique_ptr<char, void (*)(void *)> Base(
      Demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  return Base ? Base.get() : Name;
}

Expected<Function *> harness::findKernel(Module &M, StringRef Name) {
  if (Function *F = M.getFunction(Name); F && isKernel(*F))
    return F;
  SmallVector<Function *> All, Matches;
  for (Function &F : M) {
    if (!isKernel(F))
      continue;
    All.push_back(&F);
    if (Name.empty() || baseName(F) == Name)
      Matches.push_back(&F);
  }
  if (Matches.size() == 1)
    return Matches.front();
  if (All.empty())
    return createStringError("the module has no kernel");
  std::string Names = join(map_range(Matches.empty() ? All : Matches,
                                     [](Function *F) { return F->getName(); }),
                           ", ");
  if (Matches.empty())
    return createStringError("no kernel is named '" + Name +
                             "'; the module has " + Names);
  return createStringError("name one of these kernels: " + Names);
}

static const MDNode *airDescription(const llvm::Argument &A) {
  for (const MDNode *Entry : entriesFor(*A.getParent(), "air.kernel")) {
    auto *List = Entry->getNumOperands() > 2
                     ? dyn_cast_or_null<MDNode>(Entry->getOperand(2))
                     : nullptr;
    for (const MDOperand &Op :
         List ? List->operands() : ArrayRef<MDOperand>()) {
      auto *Node = dyn_cast_or_null<MDNode>(Op);
      if (!Node || Node->getNumOperands() < 2 ||
          !isa_and_present<MDString>(Node->getOperand(1)))
        continue;
      auto *Position =
          mdconst::dyn_extract_or_null<ConstantInt>(Node->getOperand(0));
      if (Position && Position->equalsInt(A.getArgNo()))
        return Node;
    }
  }
  return nullptr;
}

std::vector<Parameter> harness::parameters(const Function &Kernel) {
  const DataLayout &Layout = Kernel.getParent()->getDataLayout();
  std::vector<Parameter> Result;
  for (const llvm::Argument &A : Kernel.args()) {
    Parameter &P = Result.emplace_back();
    P.Formal = &A;
    P.Type = A.getType();
    const MDNode *AIR = airDescription(A);
    if (A.hasByValAttr() || A.hasByRefAttr()) {
      P.Kind = Parameter::InMemory;
      P.Type = A.getPointeeInMemoryValueType();
      P.Alignment = A.getParamAlign().valueOrOne().value();
    } else if (P.Type->isPointerTy() &&
               P.Type->getPointerAddressSpace() == SharedSpace) {
      P.Kind = Parameter::Shared;
    } else if (AIR && hasKey(*AIR, "air.buffer")) {
      P.Kind = Parameter::AIRBuffer;
      P.ReadOnly = hasKey(*AIR, "air.read");
      P.ElementSize = numberAfter(*AIR, "air.arg_type_size");
    } else if (AIR) {
      P.Kind = Parameter::Builtin;
      P.BuiltinName = cast<MDString>(AIR->getOperand(1))->getString();
    }
    P.Alignment = std::max(P.Alignment, Layout.getABITypeAlign(P.Type).value());
  }
  return Result;
}

static void addLeaves(Type *T, uint64_t Offset, const DataLayout &Layout,
                      SmallVectorImpl<Leaf> &Out) {
  if (auto *Struct = dyn_cast<StructType>(T)) {
    const StructLayout *Offsets = Layout.getStructLayout(Struct);
    for (auto [I, Member] : enumerate(Struct->elements()))
      addLeaves(Member, Offset + Offsets->getElementOffset(I), Layout, Out);
  } else if (auto *Array = dyn_cast<ArrayType>(T)) {
    Type *Element = Array->getElementType();
    for (uint64_t I = 0; I < Array->getNumElements(); ++I)
      addLeaves(Element, Offset + I * Layout.getTypeAllocSize(Element), Layout,
                Out);
  } else if (auto *Vector = dyn_cast<FixedVectorType>(T)) {
    Type *Element = Vector->getElementType();
    for (uint64_t I = 0; I < Vector->getNumElements(); ++I)
      Out.push_back({Element, Offset + I * Layout.getTypeStoreSize(Element)});
  } else if (T->isIntOrPtrTy() || T->isFloatingPointTy()) {
    Out.push_back({T, Offset});
  }
}

SmallVector<Leaf, 4> harness::leaves(Type *T, const DataLayout &Layout) {
  SmallVector<Leaf, 4> Result;
  addLeaves(T, 0, Layout, Result);
  return Result;
}

/// An NVPTX launch bound: an attribute, or in LLVM 19 three annotations.
static std::optional<Dim3> nvvmBound(const Function &F,
                                     const std::string &Key) {
  if (Attribute A = F.getFnAttribute("nvvm." + Key); A.isValid())
    return expectedToOptional(parseDim3(A.getValueAsString(), Key));
  if (!nvvmAnnotation(F, Key + "x"))
    return std::nullopt;
  Dim3 Size;
  for (unsigned D = 0; D < 3; ++D)
    Size[D] = std::max<uint64_t>(1, nvvmAnnotation(F, Key + "xyz"[D]));
  return Size;
}

static std::optional<Dim3> requiredBlock(const Function &F) {
  const MDNode *Node = F.getMetadata("reqd_work_group_size");
  if (!Node || Node->getNumOperands() != 3)
    return nvvmBound(F, "reqntid");
  Dim3 Size{1, 1, 1};
  for (unsigned D = 0; D < 3; ++D)
    if (auto *N =
            mdconst::dyn_extract_or_null<ConstantInt>(Node->getOperand(D)))
      Size[D] = N->getZExtValue();
  return Size;
}

static uint64_t maxThreads(const Function &F, Family Target) {
  // OpenCL sets no limit, and drivers for CPUs allow the most.
  const uint64_t Hardware = Target == Family::SPIRV ? 8192 : 1024;
  uint64_t Bound = Hardware;
  if (std::optional<Dim3> Size = nvvmBound(F, "maxntid"))
    Bound = volume(*Size);
  to_integer(F.getFnAttribute("amdgpu-flat-work-group-size")
                 .getValueAsString()
                 .split(',')
                 .second,
             Bound);
  return std::min(Bound, Hardware);
}

Error harness::checkGeometry(const Function &Kernel, const Dim3 &Grid,
                             const Dim3 &Block) {
  Expected<Family> Target = familyOf(*Kernel.getParent());
  if (!Target)
    return Target.takeError();
  if (uint64_t Most = maxThreads(Kernel, *Target); volume(Block) > Most)
    return createStringError("the block has " + Twine(volume(Block)) +
                             " threads, but kernel '" + Kernel.getName() +
                             "' allows at most " + Twine(Most));
  if (std::optional<Dim3> Size = requiredBlock(Kernel); Size && *Size != Block)
    return createStringError("the block is " + formatDim3(Block) +
                             ", but kernel '" + Kernel.getName() +
                             "' requires " + formatDim3(*Size));
  if (*Target == Family::SPIRV)
    return Error::success();
  bool IsCuda = *Target == Family::NVPTX;
  if (IsCuda && Block[2] > 64)
    return createStringError("the block has " + Twine(Block[2]) +
                             " threads in z, but CUDA allows at most 64");
  for (unsigned D = 0; D < 3; ++D) {
    uint64_t CudaLimit = D == 0 ? INT32_MAX : UINT16_MAX;
    uint64_t Limit = IsCuda ? CudaLimit : UINT32_MAX / Block[D];
    if (Grid[D] > Limit)
      return createStringError(
          "the grid has " + Twine(Grid[D]) + " blocks in " + Twine("xyz"[D]) +
          ", but the target allows at most " + Twine(Limit));
  }
  return Error::success();
}

static std::string describe(const Parameter &P) {
  std::string Text;
  raw_string_ostream OS(Text);
  P.Type->print(OS, false, /*NoDetails=*/true);
  if (P.Formal->hasName())
    OS << " %" << P.Formal->getName();
  return Text;
}

/// Unions, and structs that a front end passes as integers or bytes, make it
/// wrong to insist on more than this: where a field and a leaf have the same
/// place, a float is a float, and only zero stands in for a pointer.
static const char *mismatch(const harness::Argument &A, const Field &F,
                            const Leaf &L, uint64_t Size) {
  if (F.Kind == Field::Raw || F.Offset != L.Offset)
    return nullptr;
  if (L.Type->isFloatingPointTy())
    return F.Kind == Field::Float && F.Size == Size ? nullptr : "a float";
  if (L.Type->isPointerTy()) {
    bool IsZero = all_of(ArrayRef(A.Bytes).slice(F.Offset, F.Size),
                         [](uint8_t Byte) { return Byte == 0; });
    return F.Kind == Field::Pointer || IsZero ? nullptr : "a pointer";
  }
  return F.Kind == Field::Float && !A.IsStruct ? "an integer" : nullptr;
}

static std::string objection(const Parameter &P, const harness::Argument &A,
                             const DataLayout &Layout) {
  std::string Size = std::to_string(A.Bytes.size());
  if (P.Kind == Parameter::Shared)
    return !A.IsStruct && A.Fields.front().Kind == Field::Integer
               ? ""
               : "must be an integer: the bytes of shared memory";
  if (P.Type->isTargetExtTy())
    return "cannot be given: images and samplers are not supported";
  if (P.Kind == Parameter::AIRBuffer)
    return A.isPointer() || A.Bytes.size() >= P.ElementSize
               ? ""
               : "has " + Size + " bytes, but " +
                     std::to_string(P.ElementSize) + " are expected";

  uint64_t Wanted = Layout.getTypeAllocSize(P.Type);
  if (A.Bytes.size() != Wanted)
    return "has " + Size + " bytes, but " + std::to_string(Wanted) +
           " are expected";
  for (const Leaf &L : leaves(P.Type, Layout))
    for (const Field &F : A.Fields)
      if (const char *Kind = mismatch(A, F, L, Layout.getTypeStoreSize(L.Type)))
        return A.IsStruct ? "must have " + std::string(Kind) + " at byte " +
                                std::to_string(L.Offset)
                          : "must be " + std::string(Kind);
  return "";
}

bool harness::isForOpenCL(const Module &M) {
  return expectedToOptional(familyOf(M)) == Family::SPIRV;
}

Error harness::checkLaunch(const Function &Kernel, const Launch &L) {
  if (Error E = checkGeometry(Kernel, L.Grid, L.Block))
    return E;
  std::vector<Parameter> Wanted = parameters(Kernel);
  erase_if(Wanted,
           [](const Parameter &P) { return P.Kind == Parameter::Builtin; });
  if (Wanted.size() != L.Arguments.size())
    return createStringError("kernel '" + Kernel.getName() + "' takes " +
                             Twine(Wanted.size()) + " arguments, but " +
                             Twine(L.Arguments.size()) +
                             " were given; expected (" +
                             join(map_range(Wanted, describe), ", ") + ")");
  for (auto [Index, P, A] : enumerate(Wanted, L.Arguments)) {
    std::string Problem = objection(P, A, Kernel.getParent()->getDataLayout());
    if (!Problem.empty())
      return createStringError("argument " + Twine(Index + 1) + " ('" + A.Text +
                               "') " + Problem + "; the parameter is '" +
                               describe(P) + "'");
  }
  return Error::success();
}
