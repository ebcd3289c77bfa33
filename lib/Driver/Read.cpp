//===- Read.cpp - Reading, checking and joining modules -------------------===//

#include "Literals.h"
#include "gpuidx/Compat.h"
#include "gpuidx/Driver/Driver.h"
#include "gpuidx/Support/Recovery.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"
#include <mutex>

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;

static Error parseError(const SMDiagnostic &Problem) {
  if (Problem.getLineNo() <= 0)
    return createStringError(
        Problem.getFilename() +
        ": not valid LLVM bitcode: " + Problem.getMessage());
  return createStringError(
      Problem.getFilename() + ":" + Twine(Problem.getLineNo()) + ":" +
      Twine(Problem.getColumnNo() + 1) + ": not valid LLVM " +
      Twine(LLVM_VERSION_MAJOR) + " IR: " + Problem.getMessage());
}

static Error verify(Module &M) {
  // Debug information that is stale or broken is no reason to refuse a kernel.
  if (getDebugMetadataVersionFromModule(M) != DEBUG_METADATA_VERSION)
    StripDebugInfo(M);
  std::string Problems;
  raw_string_ostream Stream(Problems);
  bool BrokenDebugInfo = false;
  if (verifyModule(M, &Stream, &BrokenDebugInfo))
    return moduleError(M, "invalid IR: " + StringRef(Problems).trim());
  if (BrokenDebugInfo)
    StripDebugInfo(M);
  return Error::success();
}

/// Layout, unless it is empty, takes the place of the module's own.
static Expected<std::unique_ptr<Module>>
parse(MemoryBufferRef Input, LLVMContext &Context, StringRef Layout) {
  SMDiagnostic Problem;
  auto Parse = [&](MemoryBufferRef Text) {
    return parseIR(Text, Problem, Context,
                   ParserCallbacks([&](StringRef, StringRef Own) {
                     return (Layout.empty() ? Own : Layout).str();
                   }));
  };
  std::unique_ptr<Module> M = Parse(Input);
  // Only text has lines.
  if (!M && Problem.getLineNo() > 0)
    if (auto Text = MemoryBuffer::getMemBufferCopy(
            respellLiterals(Input.getBuffer()), Input.getBufferIdentifier());
        Text->getBuffer() != Input.getBuffer()) {
      auto Guard = destroyOnFatalError(Text);
      M = Parse(*Text);
    }
  if (!M)
    return parseError(Problem);
  return M;
}

static void retarget(Module &M, const Machine &For) {
  const TargetMachine &BackEnd = *For.backEnd();
  M.setTargetTriple(compat::asArgument(BackEnd.getTargetTriple()));
  M.setDataLayout(BackEnd.createDataLayout());
  for (Function &F : M)
    if (!F.isDeclaration())
      F.addFnAttr("target-cpu", For.processor());
}

Expected<std::unique_ptr<Module>>
driver::readModule(MemoryBufferRef Input, LLVMContext &Context,
                   const CompileOptions &Options) {
  // Upgrading debug information runs the verifier, and aborts if that fails.
  static std::once_flag Once;
  std::call_once(Once, setLLVMFlag, "disable-auto-upgrade-debug-info", true);

  StringRef Bytes = Input.getBuffer(), Name = Input.getBufferIdentifier();
  if (hasUTF16ByteOrderMark(ArrayRef(Bytes.data(), Bytes.size())))
    return createStringError(Name + ": is UTF-16 text; save it as UTF-8");
  Bytes.consume_front("\xEF\xBB\xBF");
  // The parser needs a zero after the text.
  auto Buffer = MemoryBuffer::getMemBufferCopy(Bytes, Name);
  auto Guard = destroyOnFatalError(Buffer);

  std::unique_ptr<Module> M;
  const auto *Lifter = find_if(Toolchain::all(), [&](const Toolchain *Tools) {
    return Tools->canLift(Bytes);
  });
  bool Lifts = Lifter != Toolchain::all().end();
  if (Error E = (Lifts ? (*Lifter)->lift(*Buffer, Context, Options)
                       : parse(*Buffer, Context, ""))
                    .moveInto(M))
    return E;
  if (!Lifts && M->empty() && M->global_empty())
    return moduleError(*M, "holds no code");
  Expected<Machine> For = Machine::create(*M, Options.Target);
  if (!For)
    return For.takeError();
  if (const TargetMachine *BackEnd = For->backEnd()) {
    // The parser takes unstated alignments from the layout.
    if (M->getDataLayoutStr().empty()) {
      DataLayout Layout = BackEnd->createDataLayout();
      if (Error E = parse(*Buffer, Context, Layout.getStringRepresentation())
                        .moveInto(M))
        return E;
    }
    retarget(*M, *For);
  }
  if (Error E = verify(*M))
    return E;
  For->toolchain().adopt(*M, *For, Options);
  return M;
}

Error driver::addModule(std::unique_ptr<Module> &M, MemoryBufferRef Input,
                        LLVMContext &Context, const CompileOptions &Options) {
  if (!M)
    return readModule(Input, Context, Options).moveInto(M);
  std::unique_ptr<Module> Other;
  if (Error E = readModule(Input, Context, Options).moveInto(Other))
    return E;
  for (const Module *Each : {M.get(), Other.get()}) {
    if (!liftedText(*Each).empty())
      return moduleError(*Each, "is assembly, and so must be the only input");
    if (!originalCode(*Each).empty())
      return moduleError(*Each, "is a binary, and so must be the only input");
  }
  if (compat::triple(*M).getArchName() != compat::triple(*Other).getArchName())
    return moduleError(*Other, "is not for the same target as " +
                                   M->getModuleIdentifier());
  DiagnosticScope Diagnostics(Context);
  Linker::linkModules(*M, std::move(Other));
  return Diagnostics.error(*M);
}

Error driver::linkDeviceLibraries(Module &M, const Machine &For,
                                  const SearchPaths &Paths) {
  return For.toolchain().linkDeviceLibraries(M, For, Paths);
}
