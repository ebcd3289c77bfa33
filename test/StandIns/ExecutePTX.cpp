//===- ExecutePTX.cpp - Run a launch of libcuda's stand-in on the CPU -----===//
//
// A cubin runs as the PTX that it was assembled from.
//
//   STANDIN_ASSEMBLED=FOLDER   has a NAME.ptx for each NAME.cubin
//
//===----------------------------------------------------------------------===//

#include "Execute.h"
#include "Record.h"
#include "gpuidx/Driver/Driver.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace gpuidx;
using namespace standin;

static const ExitOnError Must("stand-in: ");

static std::string contentsOf(StringRef Path) {
  return Must(driver::readFile(Path))->getBuffer().str();
}

static std::string textOf(StringRef Image) {
  if (!Image.starts_with(ELF::ElfMagic))
    return Image.str();
  std::error_code Failure;
  for (sys::fs::directory_iterator Each(
           sys::Process::GetEnv("STANDIN_ASSEMBLED").value_or(""), Failure);
       !Failure && Each != sys::fs::directory_iterator();
       Each.increment(Failure))
    // A parcel may follow the image, and CuPy cuts off its last byte.
    if (StringRef Name = Each->path();
        Name.consume_back(".cubin") &&
        StringRef(contentsOf(Each->path())).starts_with(Image.drop_back()))
      return contentsOf(Name.str() + ".ptx");
  return "";
}

/// The reader passes over what has a variant's name.
static std::string disguised(std::string Text) {
  for (size_t At = 0; (At = Text.find("__gpuidx_", At)) != std::string::npos;)
    Text[At + 2] = 'G';
  return Text;
}

static std::string readable(std::string Text) {
  // The toolkit's ptxas is asked what it fuses, and may be older than the text.
  Text = Regex("\\.version 9\\.[0-9]+").sub(".version 9.0", Text);
  // The reader refuses a whole kernel for a call through a pointer. Taichi's
  // runtime has some that it never makes.
  const Regex Indirect("prototype_[0-9]+ : \\.callprototype[^;]*;[^;]*;");
  while (Indirect.match(Text))
    Text = Indirect.sub("trap;", Text);
  return disguised(std::move(Text));
}

bool standinExecute(const Record *Launch) {
  static auto &Known = *new StringMap<std::unique_ptr<Loaded>>;
  const StringRef Image(Launch->Image.Start, Launch->Image.Size);
  std::unique_ptr<Loaded> &Code = Known[Image];
  if (!Code) {
    const std::string PTX = textOf(Image);
    if (PTX.empty())
      return false;
    Code = std::make_unique<Loaded>(MemoryBufferRef(readable(PTX), "image"));
  }
  harness::Dispatch Dispatch{disguised(Launch->Kernel), Launch->Grid,
                             Launch->Block, Launch->SharedBytes};
  for (Span Bytes : Launch->Arguments)
    Dispatch.Arguments.push_back({{Bytes.begin(), Bytes.end()}});
  Allocations Memory;
  for (auto [Start, Size] : Launch->Allocations)
    Memory[Start] = Size;
  Code->run(Dispatch, Memory);
  return true;
}
