"""Where the compilers are, and how each column builds a source."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import BENCH, ROOT, BenchError
from .cases import SPIRV, Call, target_of

Command = list[str | Path]
COLUMNS = ("stock", "nvcc", "tuned", "cub", "inplace", "nograin", "planned", "ptx")
OCML = (
    "ocml",
    "ockl",
    "oclc_daz_opt_off",
    "oclc_finite_only_off",
    "oclc_unsafe_math_off",
    "oclc_correctly_rounded_sqrt_on",
    "oclc_wavefrontsize64_on",
    "oclc_abi_version_600",
)
TORCH_INCLUDE = Path(os.environ.get("GPUIDX_TORCH_INCLUDE", ROOT / ".deps/torch/usr/include"))


def execute(
    *command: str | Path, stdin: str | None = None, env: dict[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            command, input=stdin, env=env, capture_output=True, text=True, check=False
        )
    except OSError as error:
        raise BenchError(f"cannot run {command[0]}: {error.strerror}") from None
    if done.returncode:
        # ocloc writes its errors to stdout.
        lines = done.stderr.splitlines() + done.stdout.splitlines() * (name == "ocloc")
        errors = [line for line in lines if "error" in line.lower()]
        raise BenchError(f"{name} failed: {errors[0] if errors else done.stderr.strip()[-300:]}")
    return done


def run(*command: str | Path, stdin: str | None = None) -> str:
    return execute(*command, stdin=stdin).stdout


def grain_of(column: str) -> int | None:
    """The -gpuidx-grain of a column that launches through a plan; None for the others."""
    if forced := re.fullmatch(r"grain([1-9]\d*)", column):
        return int(forced[1])
    return {"planned": 0, "nograin": 1, "ptx": 0}.get(column)


def is_ours(column: str) -> bool:
    return column == "inplace" or grain_of(column) is not None


def original_of(column: str) -> str:
    """The column whose results one of ours must have, and which it must not be behind."""
    return "nvcc" if column == "ptx" else "stock"


def lacks_headers(source: Path) -> bool:
    return source.name == "aten.cu" and not (TORCH_INCLUDE / "ATen").is_dir()


@dataclass(frozen=True)
class Built:
    assembly: Path
    plan: Path | None
    # For a cubin, the PTX that it came from, and what ptxas said of it. For SPIR-V, its text.
    text: Path | None = None
    log: str = ""

    @staticmethod
    def of(code: Path, plan: Path | None) -> "Built":
        if code.suffix != ".spv":
            return Built(code, plan)
        text = code.with_suffix(".spvasm")
        run("spirv-dis", "--raw-id", code, "-o", text)
        return Built(code, plan, text)

    def kernel(self, part: str) -> str:
        """The shortest kernel name that contains `part`: the original, and no variant."""
        text = (self.text or self.assembly).read_text()
        names = re.findall(
            r'(?:\.entry|\.amdhsa_kernel|OpEntryPoint \w+ %\d+)\s+"?([^\s("]+)', text
        )
        if matches := [str(name) for name in names if part in name]:
            return min(matches, key=len)
        raise BenchError(f"no kernel's name contains '{part}'")


class Toolchain:
    """The tools of one build folder. Each source is built once a column, under `scratch`."""

    def __init__(self, build: Path, scratch: Path) -> None:
        settings = build / "bench/toolchain.json"
        if not settings.is_file():
            raise BenchError(f"{build} is not a build of gpuidx; build it, or give --build")
        found = json.loads(settings.read_text())
        self.build, self.scratch, self.llvm = build.resolve(), scratch, Path(found["llvm_tools"])
        self.major: int = found["llvm_major"]
        self.plugin = self.build / f"lib/GPUIdx-{self.major}.so"
        self.done: dict[tuple[Path, str, str], Built | BenchError] = {}

    def tool(self, name: str) -> Path:
        return self.build / "bin" / name

    @property
    def cuda(self) -> Path:
        if path := os.environ.get("CUDA_PATH"):
            return Path(path)
        if ptxas := shutil.which("ptxas"):
            return Path(ptxas).resolve().parents[1]
        raise BenchError("the CUDA toolkit is needed; set CUDA_PATH")

    @property
    def rocm_libraries(self) -> Path:
        if path := os.environ.get("HIP_DEVICE_LIB_PATH"):
            return Path(path)
        raise BenchError("the ROCm device libraries are needed; set HIP_DEVICE_LIB_PATH")

    @staticmethod
    def source_flags() -> Command:
        torch = ["-isystem", str(TORCH_INCLUDE), "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE"]
        return ["-std=c++17", "-O3", "-w", f"-I{BENCH / 'kernels'}", *torch]

    def clang(self, arch: str) -> Command:
        """Compiles device code only."""
        if arch == SPIRV:
            language = ["-x", "clcpp", "-cl-std=clc++2021", "--target=spirv64"]
            return [self.llvm / "clang", *language, "-O3", "-w", f"-I{BENCH / 'kernels'}"]
        if target_of(arch) == "nvptx":
            language = ["-x", "cuda", f"--cuda-path={self.cuda}"]
            language += ["-isystem", str(self.cuda / "include/cccl")]
        else:
            language = ["-x", "hip", "-nogpuinc", f"--rocm-device-lib-path={self.rocm_libraries}"]
        device = [f"--offload-arch={arch}", "--cuda-device-only"]
        return [self.llvm / "clang", *language, *device, *self.source_flags()]

    def nvcc(self, arch: str) -> Command:
        flags = [f"-arch={arch}", "--expt-relaxed-constexpr", *self.source_flags()]
        return [self.cuda / "bin/nvcc", *flags]

    def stock_from_ir(self, source: Path, arch: str, out: Path) -> None:
        """With LLVM's own tools, so that the baseline owes nothing to our driver."""
        if target_of(arch) == "nvptx":
            triple, libraries = (
                "nvptx64-nvidia-cuda",
                [self.cuda / "nvvm/libdevice/libdevice.10.bc"],
            )
        else:
            names = (*OCML, f"oclc_isa_version_{arch.removeprefix('gfx')}")
            triple, libraries = (
                "amdgcn-amd-amdhsa",
                [self.rocm_libraries / f"{n}.bc" for n in names],
            )
        flags, linked = ["-O3", f"-mtriple={triple}", f"-mcpu={arch}"], out.with_suffix(".bc")
        link = ["--only-needed", "--internalize", source, *libraries]
        run(self.llvm / "llvm-link", *map(str, link), "-o", linked)
        # For line tables llc would write `.target ..., debug`, which ptxas does not optimize.
        run(self.llvm / "opt", "-strip-debug", *flags, linked, "-o", linked)
        run(self.llvm / "llc", *flags, linked, "-o", out)

    def clang_to_spirv(self, flags: Command, source: Path, out: Path) -> None:
        """Debian's LLVM 19 has no back end for it, and needs Khronos's translator."""
        if self.major > 19:
            run(*self.clang(SPIRV), *flags, "-c", source, "-o", out)
        else:
            bitcode = out.with_suffix(".bc")
            # With no back end to ask, the vectorizers make types that SPIR-V lacks, such as i4.
            flags = [*flags, "-fno-vectorize", "-fno-slp-vectorize"]
            run(*self.clang(SPIRV), *flags, "-c", "-emit-llvm", source, "-o", bitcode)
            run(f"llvm-spirv-{self.major}", bitcode, "-o", out)

    def compile(self, source: Path, arch: str, column: str) -> Built:
        suffix = {"nvptx": ".ptx", "amdgpu": ".s", SPIRV: ".spv"}[target_of(arch)]
        out = Path(tempfile.mkdtemp(dir=self.scratch), f"{source.stem}.{column}{suffix}")
        driver: Command = [self.tool("gpuidx-opt"), f"--arch={arch}", "-o", out]
        driver += [] if arch == SPIRV else ["--emit=asm"]
        is_ir = source.suffix == ".ll"
        if column == "ptx":
            text = self.get(source, arch, "nvcc").assembly
            cubin, plan = out.with_suffix(".cubin"), out.with_suffix(".plan")
            flags = [f"--cuda-path={self.cuda}", "--ptxas-arg=-v", f"--plan={plan}"]
            done = execute(self.tool("gpuidx-opt"), *flags, text, "-o", cubin)
            return Built(cubin, plan, text, done.stderr)
        if (grain := grain_of(column)) is not None:
            plan = out.with_suffix(".plan")
            ir = source if is_ir else self.get(source, arch, "unoptimized").assembly
            run(*driver, f"--plan={plan}", f"-gpuidx-grain={grain}", ir)
            return Built.of(out, plan)
        if column == "unoptimized":
            out = out.with_suffix(".bc")
            no_passes = ["-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes"]
            run(*self.clang(arch), *no_passes, source, "-o", out)
        elif column == "nvcc":
            run(*self.nvcc(arch), "-ptx", source, "-o", out)
        elif is_ir and column == "inplace":
            run(*driver, source)
        elif is_ir and arch == SPIRV:
            raise BenchError("for SPIR-V, stock is built only from source")
        elif is_ir:
            self.stock_from_ir(source, arch, out)
        else:
            plugin: Command = [f"-fpass-plugin={self.plugin}"] if column == "inplace" else []
            if arch == SPIRV:
                self.clang_to_spirv(plugin, source, out)
            else:
                run(*self.clang(arch), *plugin, "-S", source, "-o", out)
        return Built.of(out, None)

    def get(self, source: Path, arch: str, column: str) -> Built:
        key = source, arch, column
        if key not in self.done:
            try:
                self.done[key] = self.compile(*key)
            except BenchError as error:
                self.done[key] = error
        if isinstance(result := self.done[key], BenchError):
            raise result
        return result

    def why_unbuilt(self, call: Call, arch: str) -> str | None:
        """Not every kernel of CUDA and HIP is one of OpenCL."""
        try:
            if arch == SPIRV:
                self.get(call.source, arch, "stock").kernel(call.kernel)
        except BenchError as error:
            return f"it does not build for OpenCL: {str(error).replace(f'{ROOT}/', '')}"
        return None

    def assemble(self, assembly: Path, arch: str, out: Path) -> None:
        """Makes the cubin, code object or SPIR-V that a driver loads."""
        if assembly.suffix in (".cubin", ".spv"):
            shutil.copy(assembly, out)
        elif target_of(arch) == "nvptx":
            run(self.cuda / "bin/ptxas", f"-arch={arch}", assembly, "-o", out)
        else:
            target = ["--target=amdgcn-amd-amdhsa", f"-mcpu={arch}", "-nogpulib"]
            run(self.llvm / "clang", *target, assembly, "-o", out)
