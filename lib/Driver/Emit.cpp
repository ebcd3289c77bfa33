//===- Emit.cpp - Writing IR, assembly and code objects -------------------===//

#include "AIR.h"
#include "Support.h"
#include "gpuidx/Support/Output.h"
#include "gpuidx/Support/ScratchFile.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;

static std::string writeIR(Module &M, const Machine &For, bool AsBitcode) {
  if (For.family() == Machine::AIR)
    air::prepareForApple(M, AsBitcode);
  std::string Result;
  raw_string_ostream Stream(Result);
  if (AsBitcode)
    WriteBitcodeToFile(M, Stream);
  else
    M.print(Stream, nullptr);
  return Result;
}

namespace llvm {
/// Of NVPTX. Only the static libraries, which the C API links, export it.
[[gnu::weak]] void clearAnnotationCache(const Module *);
} // namespace llvm

/// NVPTX caches annotations by the module's address until it has written the
/// assembly. If it never does, a later module would inherit them.
static void forgetAnnotations(const Module &M) {
  if (clearAnnotationCache)
    clearAnnotationCache(&M);
}

Expected<std::string> driver::runBackEnd(Module &M, TargetMachine &BackEnd,
                                         CodeGenFileType Type) {
  SmallString<0> Code;
  raw_svector_ostream Stream(Code);
  DiagnosticScope Diagnostics(M.getContext());
  {
    legacy::PassManager Passes;
    auto Guard = destroyOnFatalError(Passes, Diagnostics, Code);
    OnFatalError Forget([&] { forgetAnnotations(M); });
    Passes.add(new TargetLibraryInfoWrapperPass(BackEnd.getTargetTriple()));
    if (BackEnd.addPassesToEmitFile(Passes, Stream, nullptr, Type))
      return moduleError(M, "the back end cannot write this kind of file");
    Passes.run(M);
  }
  if (Error E = Diagnostics.error(M))
    return E;
  return std::string(Code);
}

/// ptxas reports no failure to write. The headers are at the end of its file.
static bool isWholeELF(StringRef Bytes) {
  auto File = expectedToStdOptional(object::ELF64LEFile::create(Bytes));
  return File && !errorToBool(File->sections().takeError()) &&
         !errorToBool(File->program_headers().takeError());
}

/// Runs `Program Flags... INPUT -o OUTPUT`.
static Expected<Assembled> runProgram(const Module &M, StringRef Program,
                                      ArrayRef<StringRef> Flags,
                                      StringRef Input, StringRef Suffix) {
  ScratchFile In, Out, Log;
  if (Error E = In.create(Suffix))
    return E;
  if (Error E = Out.create("out"))
    return E;
  if (Error E = Log.create("log"))
    return E;
  if (Error E = writeFiles({{In.Path, Input}}))
    return E;

  SmallVector<StringRef> Command = {Program};
  append_range(Command, Flags);
  Command.append({In.Path, "-o", Out.Path});
  std::string CannotRun;
  bool Failed =
      sys::ExecuteAndWait(Program, Command, std::nullopt,
                          {StringRef(), Log.Path.str(), Log.Path.str()},
                          /*SecondsToWait=*/0, /*MemoryLimit=*/0, &CannotRun);
  auto Said = readFile(Log.Path);
  if (!Said)
    return Said.takeError();
  if (Failed)
    return moduleError(M, Program + " failed: " + CannotRun +
                              (*Said)->getBuffer().trim());
  auto Made = readFile(Out.Path);
  if (!Made)
    return Made.takeError();
  if (!isWholeELF((*Made)->getBuffer()))
    return moduleError(M, Program + " could not write all of " + Out.Path);
  return Assembled{(*Made)->getBuffer().str(), (*Said)->getBuffer().str()};
}

Expected<Assembled> driver::runPtxas(const Module &M, const Machine &For,
                                     const CompileOptions &Options,
                                     StringRef PTX, ArrayRef<StringRef> More) {
  Expected<std::string> Ptxas = findPtxas(Options.Paths);
  if (!Ptxas)
    return Ptxas.takeError();
  SmallVector<StringRef> Flags = {"-arch", For.processor()};
  std::string Limit = std::to_string(Options.Optimize.Passes.MaxRegisters);
  if (Options.Optimize.Passes.MaxRegisters)
    Flags.append({"-maxrregcount", Limit});
  append_range(Flags, More);
  return runProgram(M, *Ptxas, Flags, PTX, "ptx");
}

static Expected<Assembled> writeObject(Module &M, const Machine &For,
                                       const CompileOptions &Options) {
  bool IsNVPTX = For.family() == Machine::NVPTX;
  Expected<std::string> Code = runBackEnd(
      M, *For.backEnd(),
      IsNVPTX ? CodeGenFileType::AssemblyFile : CodeGenFileType::ObjectFile);
  if (!Code)
    return Code.takeError();
  if (IsNVPTX)
    return runPtxas(M, For, Options, *Code);
  Expected<std::string> LLD = findLLD();
  if (!LLD)
    return LLD.takeError();
  return runProgram(M, *LLD, {"-shared", "--no-undefined"}, *Code, "o");
}

Expected<std::string> driver::emit(Module &M, const Machine &For,
                                   const CompileOptions &Options) {
  Format Wanted = Options.Output;
  if (Wanted == Format::Text || Wanted == Format::Bitcode)
    return writeIR(M, For, Wanted == Format::Bitcode);
  if (!For.backEnd())
    return moduleError(M, "only Apple's compiler makes machine code of AIR; "
                          "use --emit=llvm or --emit=bc");
  if (Wanted == Format::Assembly)
    return runBackEnd(M, *For.backEnd(), CodeGenFileType::AssemblyFile);
  Expected<Assembled> Object = writeObject(M, For, Options);
  if (!Object)
    return Object.takeError();
  return std::move(Object->Code);
}
