//===- Translator.cpp - Running llvm-spirv --------------------------------===//

#include "Binary.h"
#include "gpuidx/Toolchain/Utilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace gpuidx;
using namespace gpuidx::driver;
using namespace gpuidx::spirv;

// One for a later LLVM than ours would write bitcode that we cannot read.
Expected<std::string> spirv::findTranslator(const Module &M) {
  constexpr unsigned Oldest = 19;
  for (unsigned Major = LLVM_VERSION_MAJOR; Major >= Oldest; --Major)
    if (auto Found = sys::findProgramByName("llvm-spirv-" + utostr(Major)))
      return *Found;
  if (auto Found = sys::findProgramByName("llvm-spirv"))
    return *Found;
  return moduleError(M, "needs Khronos's SPIR-V translator, which is not on "
                        "the PATH; install llvm-spirv-19 from your "
                        "distribution or from conda-forge");
}

static Expected<Assembled> run(const Module &M, ArrayRef<StringRef> Flags,
                               StringRef Input, StringRef Suffix = "spv") {
  Expected<std::string> Program = findTranslator(M);
  if (!Program)
    return Program.takeError();
  Expected<Assembled> Made =
      runProgram(M, *Program, Flags, Input, Suffix, /*WritesELF=*/false);
  if (Made)
    return Made;
  // It crashes on most damaged files, and its stack says nothing about them.
  return createStringError(StringRef(toString(Made.takeError()))
                               .split("PLEASE submit")
                               .first.trim());
}

Expected<Summary> spirv::summarizeHead(const Module &M, StringRef Binary) {
  Expected<Assembled> Report = run(M, {"--spirv-print-report"}, Binary);
  if (!Report)
    return Report.takeError();
  Summary Result;
  for (StringRef Line : split(Report->Log, '\n')) {
    auto [Key, Value] = Line.trim().split(": ");
    if (Key == "Version") {
      Value.split('.').second.consumeInteger(10, Result.Minor);
    } else if (Key == "Capability") {
      Result.Capabilities.emplace(Value);
    } else if (Key == "Extension") {
      Result.Extensions.emplace(Value);
    } else if (Key == "Addressing model") {
      Result.Has64BitAddresses = Value == "Physical64";
      Result.IsPhysical = Result.Has64BitAddresses || Value == "Physical32";
    }
  }
  return Result;
}

// The listing has a line for each instruction: its length, its name, and its
// operands.
Expected<Summary> spirv::summarize(const Module &M, StringRef Binary) {
  Expected<Summary> Result = summarizeHead(M, Binary);
  if (!Result)
    return Result;
  Expected<Assembled> Listing = run(M, {"--to-text"}, Binary);
  if (!Listing)
    return Listing.takeError();
  StringMap<StringRef> Kernels, Imported;
  StringSet<> Functions;
  for (StringRef Line : split(Listing->Code, '\n')) {
    SmallVector<StringRef> Words;
    SplitString(Line, Words);
    if (Words.size() < 4)
      continue;
    if (Words[1] == "EntryPoint") {
      StringRef Name = Line.split('"').second.rsplit('"').first;
      Kernels[Words[3]] = Name;
      Result->Modes.try_emplace(Name);
    } else if (Words[1] == "Function") {
      Functions.insert(Words[3]);
      if (StringRef Name = Imported.lookup(Words[3]); !Name.empty())
        Result->Imports.emplace(Name);
    } else if (Words[1] == "ExecutionMode") {
      std::vector<unsigned> Mode;
      for (StringRef Word : drop_begin(Words, 3))
        Word.getAsInteger(10, Mode.emplace_back());
      Result->Modes[Kernels.lookup(Words[2])].insert(Mode);
    } else if (Words[1] == "Decorate" || Words[1] == "DecorateId") {
      Result->Decorations.emplace(Words[3]);
      if (Words.back() == "Import")
        Imported[Words[2]] = Line.split('"').second.rsplit('"').first;
    } else if (Words[1] == "ExecutionModeId" || Words[1] == "MemberDecorate") {
      Result->Decorations.emplace(Words[1]);
    }
  }
  if (!all_of(Kernels.keys(),
              [&](StringRef Id) { return Functions.contains(Id); }))
    return moduleError(M, IsCutShort);
  return Result;
}

Expected<std::unique_ptr<Module>> spirv::translateToIR(const Module &M,
                                                       StringRef Binary) {
  Expected<Assembled> Bitcode =
      run(M, {"-r", "--spirv-target-env=SPV-IR"}, Binary);
  if (!Bitcode)
    return Bitcode.takeError();
  Expected<std::unique_ptr<Module>> Read = parseBitcodeFile(
      {Bitcode->Code, M.getModuleIdentifier()}, M.getContext());
  if (!Read)
    return moduleError(M, "the translator's IR cannot be read: " +
                              toString(Read.takeError()));
  return Read;
}

Expected<std::string> spirv::translateToBinary(const Module &M,
                                               const Allowance &Allowed) {
  std::string Bitcode, Extensions = "--spirv-ext=-all";
  raw_string_ostream Stream(Bitcode);
  WriteBitcodeToFile(M, Stream);
  for (const std::string &Name : Allowed.Extensions)
    Extensions += ",+" + Name;
  // With "fast" it adds no ContractionOff to those that the module lists.
  Expected<Assembled> Binary =
      run(M,
          {"--spirv-fp-contract=fast", Extensions,
           "--spirv-max-version=1." + utostr(Allowed.Minor)},
          Bitcode, "bc");
  if (!Binary)
    return Binary.takeError();
  return std::move(Binary->Code);
}
