//===- BackEnd.cpp - Writing .spv with LLVM's back end --------------------===//
//
// It runs in a child process. It crashes on much that it does not support, and
// keeps its module's state and the list of extensions in global variables.
//
//===----------------------------------------------------------------------===//

#include "Binary.h"
#include "SPIRV.h"
#include "gpuidx/Support/ScratchFile.h"
#include "gpuidx/Toolchain/Utilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include <csignal>
#include <fcntl.h>
#include <mutex>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;

void spirv::initializeWriter() {
  LLVMInitializeSPIRVTargetInfo();
  LLVMInitializeSPIRVTarget();
  LLVMInitializeSPIRVTargetMC();
  LLVMInitializeSPIRVAsmPrinter();
}

/// The back end passes a format as a pointer to an array. It also looks its
/// type up in the module's last function, whichever has the call.
static void preparePrintf(Module &M) {
  constexpr unsigned ConstantAddressSpace = 2;
  bool Prints = false;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (is_contained({"printf", "__spirv_ocl_printf"},
                       spirv::calledStem(I))) {
        IRBuilder<> B(&I);
        Value *Format = I.getOperand(0);
        I.setOperand(0, B.Insert(GetElementPtrInst::CreateInBounds(
                            B.getInt8Ty(), Format, B.getInt64(0))));
        Prints |=
            Format->getType()->getPointerAddressSpace() == ConstantAddressSpace;
      }
  if (!Prints)
    return;
  Function *Last = Function::Create(
      FunctionType::get(Type::getVoidTy(M.getContext()), false),
      GlobalValue::InternalLinkage, "gpuidx.last", M);
  Last->setCallingConv(CallingConv::SPIR_FUNC);
  IRBuilder<>(BasicBlock::Create(M.getContext(), "", Last)).CreateRetVoid();
}

/// It passes over the "_sat_rte" of `__spirv_ConvertFToS_Rint_sat_rte`, but
/// obeys decorations.
static void prepareConversions(Module &M) {
  constexpr unsigned Saturated = 28, Rounding = 39;
  IRBuilder<> B(M.getContext());
  auto Word = [&](unsigned N) { return ValueAsMetadata::get(B.getInt32(N)); };
  for (Function &F : M) {
    StringRef Stem = spirv::stem(F.getName());
    if (!F.isDeclaration() || !Stem.starts_with("__spirv_") ||
        !Stem.contains("Convert") || !Stem.contains("_sat"))
      continue;
    SmallVector<Metadata *> List = {
        MDNode::get(B.getContext(), Word(Saturated))};
    for (auto [Mode, Suffix] : enumerate(spirv::Roundings))
      if (Stem.ends_with(Suffix))
        List.push_back(
            MDNode::get(B.getContext(), {Word(Rounding), Word(Mode)}));
    for (User *By : F.users())
      if (auto *Call = dyn_cast<CallInst>(By))
        Call->setMetadata("spirv.Decorations",
                          MDNode::get(B.getContext(), List));
  }
}

/// It writes `vloada_half3` as `vload_half3`, whose steps are of three halves.
static void prepareAlignedLoad(CallInst &Call) {
  if (spirv::calledStem(Call) != "vloada_half3" || Call.arg_size() < 2)
    return;
  IRBuilder<> B(&Call);
  Value *Steps = Call.getArgOperand(0);
  Call.setArgOperand(1, B.CreateGEP(B.getHalfTy(), Call.getArgOperand(1),
                                    B.CreateShl(Steps, 2)));
  Call.setArgOperand(0, Constant::getNullValue(Steps->getType()));
}

/// Of what may follow an image's coordinate and texel, such as gradients or the
/// texel's sign, it gets only a sample's level of detail right.
static bool losesImageOperands(const CallInst &Call) {
  constexpr unsigned LevelOfDetail = 2;
  StringRef Stem = spirv::calledStem(Call);
  unsigned Mask = Stem.starts_with("__spirv_ImageWrite") ? 3 : 2;
  if (!Stem.starts_with("__spirv_Image") || Call.arg_size() <= Mask)
    return false;
  auto *Which = dyn_cast<ConstantInt>(Call.getArgOperand(Mask));
  return !Stem.starts_with("__spirv_ImageSampleExplicitLod") || !Which ||
         !Which->equalsInt(LevelOfDetail);
}

static std::unique_ptr<TargetMachine> createBackEnd(unsigned Minor) {
  Triple T("spirv64v1." + Twine(Minor) + "-unknown-unknown");
  std::string Unused;
  // The driver optimizes again, and would only have to undo a CPU's habits.
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(T, Unused)->createTargetMachine(
          T, "", "", {}, std::nullopt, std::nullopt, CodeGenOptLevel::None));
}

/// A child could wait for ever to add to the registry of passes, if another
/// thread was reading it at the fork.
static void registerPasses() {
  std::unique_ptr<TargetMachine> BackEnd = createBackEnd(0);
  raw_null_ostream Nowhere;
  legacy::PassManager Passes;
  BackEnd->addPassesToEmitFile(Passes, Nowhere, nullptr,
                               CodeGenFileType::ObjectFile);
}

[[noreturn]] static void endChild(void *, const char *Reason, bool) {
  errs() << Reason;
  _exit(1);
}

/// Nothing of the parent's may run here: no handler, and no destructor.
[[noreturn]] static void runChild(Module &M, const spirv::Allowance &Allowed,
                                  const char *Out, const char *Log) {
  for (int Signal = 1; Signal < NSIG; ++Signal)
    if (std::signal(Signal, SIG_DFL) == SIG_IGN)
      std::signal(Signal, SIG_IGN);
  rlimit NoCore{};
  setrlimit(RLIMIT_CORE, &NoCore);
  dup2(open(Log, O_WRONLY), STDERR_FILENO);
  remove_fatal_error_handler();
  install_fatal_error_handler(endChild);
  M.getContext().setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  DiagnosticScope Diagnostics(M.getContext());

  if (!Allowed.Extensions.empty() &&
      cl::getRegisteredOptions()
          .lookup("spirv-ext")
          ->addOccurrence(0, "spirv-ext", "+" + join(Allowed.Extensions, ",+")))
    _exit(1);
  std::unique_ptr<TargetMachine> BackEnd = createBackEnd(Allowed.Minor);
  const Triple &T = BackEnd->getTargetTriple();
  M.setTargetTriple(T);
  M.setDataLayout(BackEnd->createDataLayout());
  raw_fd_ostream Stream(open(Out, O_WRONLY), /*shouldClose=*/true);
  legacy::PassManager Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(T));
  BackEnd->addPassesToEmitFile(Passes, Stream, nullptr,
                               CodeGenFileType::ObjectFile);
  Passes.run(M);
  Stream.close();
  if (Error E = Diagnostics.error(M))
    endChild(nullptr, toString(std::move(E)).c_str(), false);
  if (Stream.has_error())
    endChild(nullptr, Stream.error().message().c_str(), false);
  _exit(0);
}

Expected<std::string> spirv::runWriter(Module &M, const Allowance &Allowed) {
  static std::once_flag Once;
  std::call_once(Once, registerPasses);
  preparePrintf(M);
  prepareConversions(M);
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Call = dyn_cast<CallInst>(&I)) {
        if (losesImageOperands(*Call))
          return inexpressible(I);
        prepareAlignedLoad(*Call);
      }
  ScratchFile Out, Log;
  if (Error E = Out.create("spv"))
    return E;
  if (Error E = Log.create("log"))
    return E;
  pid_t Child = fork();
  if (!Child)
    runChild(M, Allowed, Out.Path.c_str(), Log.Path.c_str());
  int Status = 0;
  if (Child < 0 || sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0) < 0)
    return moduleError(M, "cannot run LLVM's back end: " + sys::StrError());
  auto Made = readFile(Status ? Log.Path : Out.Path);
  if (!Made)
    return Made.takeError();
  if (Status)
    return moduleError(M,
                       "LLVM's SPIR-V back end failed: " +
                           (WIFSIGNALED(Status) ? strsignal(WTERMSIG(Status))
                                                : (*Made)->getBuffer().trim()));
  return (*Made)->getBuffer().str();
}
