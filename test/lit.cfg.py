"""Tools, substitutions and features of the test suite. lit provides `config`."""

# ruff: noqa: F821

import importlib.util
import os
import shutil
import sys
from pathlib import Path

sys.path.append(str(Path(config.gpuidx_source, "test/Inputs")))
import plain_paths

source, build = plain_paths.plain(config.gpuidx_source), plain_paths.plain(config.gpuidx_build)
plugin = build / "lib" / f"GPUIdx-{config.llvm_major}.so"
mlir_plugin = build / "lib" / f"GPUIdxMLIR-{config.llvm_major}.so"

config.name = "gpuidx"
config.test_format = plain_paths.ShTest()
config.suffixes = [".ll", ".cu", ".hip", ".cl", ".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")

path = os.pathsep.join([str(build / "bin"), config.llvm_tools, os.environ["PATH"]])
config.environment["PATH"] = path
config.environment["PYTHONPATH"] = str(source / "bench")
for name in ("CUDA_PATH", "HIP_DEVICE_LIB_PATH", "HOME", "CCACHE_DIR"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

config.substitutions += [
    ("%opt", f"opt -load-pass-plugin='{plugin}'"),
    ("%plugin", f"'{plugin}'"),
    ("%mlir-opt", f"mlir-opt-22 --load-pass-plugin='{mlir_plugin}'"),
    ("%mlir-plugin", f"'{mlir_plugin}'"),
    ("%python", f"'{sys.executable}'"),
    ("%frontends", f"'{source / 'bench/frontends'}'"),
    ("%kernels", f"'{source / 'bench/kernels'}'"),
    ("%isatrace", f"'{sys.executable}' -m isatrace"),
    ("%run-doc", f"'{source / 'test/Inputs/run-doc.sh'}'"),
    ("%exits", f"'{source / 'test/Inputs/exits.sh'}'"),
    ("%same", f"'{source / 'test/Inputs/same.sh'}'"),
    ("%llvm-major", config.llvm_major),
    ("%root", f"'{source}'"),
    ("%build", f"'{build}'"),
]

# Kernels that include Inputs/device.h, as IR that no pass has run on.
inputs = source / "test/Inputs"
device_ir = (
    f"clang --offload-device-only -nogpuinc -nogpulib -std=c++17 -I'{inputs}' "
    "-O2 -Xclang -disable-llvm-passes -S -emit-llvm -Wno-unknown-cuda-version"
)
config.substitutions += [
    ("%cuda-ir", f"{device_ir} -x cuda --offload-arch=sm_80 --cuda-feature=+ptx70"),
    ("%hip-ir", f"{device_ir} -x hip --offload-arch=gfx942"),
    ("%launches", f"'{sys.executable}' '{inputs / 'launches.py'}'"),
]

config.available_features.add(f"llvm-{config.llvm_major}")
if shutil.which("ptxas", path=path):
    config.available_features.add("cuda-toolkit")
if shutil.which("ptxas", path=path) and shutil.which("nvdisasm", path=path):
    config.available_features.add("nvdisasm")
if "HIP_DEVICE_LIB_PATH" in os.environ:
    config.available_features.add("rocm-device-libs")
if shutil.which("opt-18", path=path):
    config.available_features.add("llvm-18-tools")
if shutil.which("mlir-opt-22", path=path):
    config.available_features.add("mlir")
    if mlir_plugin.is_file():
        config.available_features.add("mlir-plugin")
if shutil.which("python-zig", path=path):
    config.available_features.add("zig")
if config.has_googletest:
    config.available_features.add("googletest")
if lit_config.params.get("rebuild"):
    config.available_features.add("rebuild")
if shutil.which("opt-19", path=path) and shutil.which("opt-22", path=path):
    config.available_features.add("two-llvms")

# The tests see PoCL and no other OpenCL driver.
pocl = source / ".deps/opencl/etc/OpenCL/vendors"
config.environment["OCL_ICD_VENDORS"] = f"{pocl}/"
config.environment["POCL_CACHE_DIR"] = str(build / "pocl-cache")
config.environment["PYOPENCL_NO_CACHE"] = "1"
if pocl.is_dir():
    config.available_features.add("opencl")
    if importlib.util.find_spec("pyopencl"):
        config.available_features.add("pyopencl")
for tool in ("spirv-val", "llvm-spirv-19", "ocloc"):
    if shutil.which(tool, path=path):
        config.available_features.add(tool.removesuffix("-19"))

# "%with-cuda-stand-in COMMAND" runs a command on the pretend GPU of test/StandIns.
stand_ins = {"cuda": "libcuda.so.1", "hip": "libamdhip64.so", "metal": "libMetal.so"}
for vendor, library in stand_ins.items():
    folder = build / "stand-ins" / vendor
    config.substitutions.append((f"%with-{vendor}-stand-in", f"env LD_LIBRARY_PATH='{folder}'"))
    if (folder / library).is_file():
        config.available_features.add(f"{vendor}-stand-in")

# The libraries of bench/libraries.
cuda_root = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))
config.substitutions.append(("%cuda-root", f"'{cuda_root}'"))
config.substitutions.append(("%cccl-include", f"'{cuda_root / 'include/cccl'}'"))
# clang 19 includes a header that CUDA 13 no longer has.
if "cuda-toolkit" in config.available_features and (
    config.llvm_major != "19" or (cuda_root / "include/texture_fetch_functions.h").is_file()
):
    config.available_features.add("cuda-headers")
if (cuda_root / "include/cccl").is_dir():
    config.available_features.add("cccl-headers")
torch = Path(os.environ.get("GPUIDX_TORCH_INCLUDE", source / ".deps/torch/usr/include"))
config.environment["GPUIDX_TORCH_INCLUDE"] = str(torch)
config.substitutions.append(("%torch-include", f"'{torch}'"))
if (torch / "ATen").is_dir():
    config.available_features.add("torch-headers")
