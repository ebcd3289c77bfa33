//===- Toolchain.cpp - Finding the vendors' libraries and programs --------===//
//
// A place that the user names, by flag or in the environment, is the only one
// searched: a typing mistake must not select another toolkit.
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace gpuidx;

using Folders = std::vector<std::string>;

static std::string environment(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

static Folders cudaRoots(const driver::SearchPaths &Paths) {
  for (const std::string &Named : {Paths.Cuda, environment("CUDA_PATH")})
    if (!Named.empty())
      return {Named};
  Folders Roots;
  for (StringRef Variable : {"CUDA_HOME", "CONDA_PREFIX"})
    if (std::string Root = environment(Variable); !Root.empty())
      Roots.push_back(Root);
  SmallString<128> Ptxas;
  if (auto OnPath = sys::findProgramByName("ptxas");
      OnPath && !sys::fs::real_path(*OnPath, Ptxas))
    Roots.emplace_back(sys::path::parent_path(sys::path::parent_path(Ptxas)));
  for (const char *Usual : {"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"})
    if (!is_contained(Roots, Usual))
      Roots.emplace_back(Usual);
  return Roots;
}

static Folders rocmFolders(const driver::SearchPaths &Paths) {
  for (const std::string &Named :
       {Paths.RocmDeviceLibs, environment("HIP_DEVICE_LIB_PATH")})
    if (!Named.empty())
      return {Named};
  Folders Result;
  if (std::string Root = environment("ROCM_PATH"); !Root.empty())
    Result.push_back(Root + "/amdgcn/bitcode");
  if (std::string Root = environment("CONDA_PREFIX"); !Root.empty())
    Result.push_back(Root + "/lib/amdgcn/bitcode");
  Result.emplace_back("/opt/rocm/amdgcn/bitcode");
  Result.emplace_back("/usr/lib/x86_64-linux-gnu/amdgcn/bitcode");
  return Result;
}

static Expected<std::string> findIn(const Folders &Places, StringRef File,
                                    StringRef Remedy) {
  for (const std::string &Place : Places)
    if (std::string Path = (Place + "/" + File).str(); sys::fs::exists(Path))
      return Path;
  return createStringError("cannot find " + File + " in " + join(Places, ", ") +
                           "; " + Remedy);
}

constexpr StringLiteral NameCuda =
    "name a CUDA toolkit with CUDA_PATH or --cuda-path";

Expected<std::string> driver::findLibdevice(const SearchPaths &Paths) {
  return findIn(cudaRoots(Paths), "nvvm/libdevice/libdevice.10.bc", NameCuda);
}

Expected<std::string> driver::findPtxas(const SearchPaths &Paths) {
  return findIn(cudaRoots(Paths), "bin/ptxas", NameCuda);
}

Expected<std::string> driver::findRocmDeviceLibs(const SearchPaths &Paths) {
  Expected<std::string> Ocml =
      findIn(rocmFolders(Paths), "ocml.bc",
             "name the folder of the ROCm device libraries with "
             "HIP_DEVICE_LIB_PATH or --rocm-device-lib-path");
  if (!Ocml)
    return Ocml.takeError();
  return sys::path::parent_path(*Ocml).str();
}

Expected<std::string> driver::findLLD() {
  std::string Major = utostr(LLVM_VERSION_MAJOR);
  // An older lld may not know the code object version that we write.
  for (const auto &Found :
       {sys::findProgramByName("ld.lld-" + Major),
        sys::findProgramByName("ld.lld", {GPUIDX_LLVM_TOOLS}),
        sys::findProgramByName("ld.lld")})
    if (Found)
      return *Found;
  return createStringError("cannot find ld.lld, which links AMDGPU code "
                           "objects; install lld-" +
                           Major);
}
