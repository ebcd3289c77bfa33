"""Writes a folder that checks and times the cases on a machine with only a driver."""

import json
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from . import BENCH, ROOT, BenchError
from .cases import SPIRV, Call, Case
from .toolchain import Toolchain, run

FORMAT_VERSION = 1
LAUNCH_FILE_VERSION = 1
PROGRAMS = ("transpose-stock", "transpose-gpuidx")
# Its default size, and launches so small that they show the cost on the host.
PROGRAM_ARGS = ((), ("2", "20000"))
SWEEPS = {
    "sweep-division": ["division.cu"],
    "sweep-pow": ["pow.cu"],
    "sweep-pow-ftz": ["pow.cu", "-fgpu-flush-denormals-to-zero", "-DFLUSHING"],
}


class Writer:
    def __init__(self, tools: Toolchain, arch: str, folder: Path) -> None:
        self.tools, self.arch, self.folder = tools, arch, folder
        self.placed: dict[tuple[Path, str], dict[str, str]] = {}
        for part in ("code", "launches", "programs"):
            (folder / part).mkdir()

    def place(self, source: Path, column: str) -> dict[str, str]:
        """Puts a column's build of `source` in the bundle, once, and names its files."""
        if (source, column) in self.placed:
            return self.placed[source, column]
        stem = f"code/{len(self.placed)}.{source.stem}.{column}"
        if column == "cub":
            files = {"library": f"{stem}.so"}
            shared = ["-shared", "-Xcompiler=-fPIC,-static-libstdc++,-s"]
            run(*self.tools.nvcc(self.arch), *shared, source, "-o", self.folder / files["library"])
        else:
            built, files = self.tools.get(source, self.arch, column), {"code": f"{stem}.bin"}
            self.tools.assemble(built.assembly, self.arch, self.folder / files["code"])
            if built.plan:
                files["plan"] = f"{stem}.plan"
                shutil.copy(built.plan, self.folder / files["plan"])
        self.placed[source, column] = files
        return files

    def launch(self, case: Case, column: str, call: Call) -> dict[str, Any]:
        kernel = call.kernel
        if column != "cub":
            kernel = self.tools.get(call.source, self.arch, column).kernel(kernel)
        geometry = {"grid": call.grid, "block": call.block}
        return {"kernel": kernel, **geometry, "args": call.args, "ulp": case.ulp}

    def case(self, case: Case, columns: Sequence[str]) -> dict[str, Any]:
        facts = {"name": case.name, "group": case.group, "bytes": case.bytes}
        if reason := case.skipped or self.tools.why_unbuilt(case.call, self.arch):
            return facts | {"skipped": reason}
        entries, launches = [], []
        for column in columns:
            if call := case.call_for(column, self.arch):
                try:
                    entries.append({"name": column} | self.place(call.source, column))
                    launches.append(self.launch(case, column, call))
                except BenchError as error:
                    raise BenchError(f"{case.name}, {column}: {error}") from None
        path = f"launches/{case.name}.json"
        self.write_json(path, {"version": LAUNCH_FILE_VERSION, "launches": launches})
        return facts | {"launches": path, "columns": entries}

    def programs(self) -> list[dict[str, Any]]:
        """The example program, without gpuidx and with it, built by its own CMake project."""
        tools, out = self.tools, self.tools.scratch / "example"
        settings = {
            "CMAKE_CXX_COMPILER": tools.llvm / "clang++",
            "CMAKE_PREFIX_PATH": tools.build,
            "CMAKE_EXE_LINKER_FLAGS": "-s -static-libstdc++ -Wl,--gc-sections",
            "CUDAToolkit_ROOT": tools.cuda,
            "GPU_ARCH": self.arch,
        }
        defines = (f"-D{name}={value}" for name, value in settings.items())
        run("cmake", "-S", ROOT / "examples/transpose", "-B", out, "-G", "Ninja", *defines)
        run("cmake", "--build", out)
        for name in PROGRAMS:
            shutil.copy(out / name, self.folder / "programs")
        return [
            {"name": " ".join([name, *args]), "path": f"programs/{name}", "args": args}
            for args in PROGRAM_ARGS
            for name in PROGRAMS
        ]

    def sweeps(self) -> list[dict[str, Any]]:
        """The programs that try pow and division on the card's own estimates."""
        tools, entries = self.tools, []
        flags = ["-x", "cuda", f"--cuda-path={tools.cuda}", f"--offload-arch={self.arch}"]
        flags += [f"-fpass-plugin={tools.plugin}", "-std=c++17", "-O3", "-w", "-s"]
        libraries = [f"-L{tools.cuda / 'lib64'}", "-lcudart_static", "-static-libstdc++"]
        for name, (source, *more) in SWEEPS.items():
            path = f"programs/{name}"
            files = BENCH / "sweeps" / source, "-o", self.folder / path
            run(tools.llvm / "clang++", *flags, *more, *files, *libraries)
            entries.append({"name": name, "path": path, "args": []})
        return entries

    def write_json(self, path: str, value: dict[str, Any]) -> None:
        (self.folder / path).write_text(json.dumps(value, indent=1) + "\n")


def check_replaceable(folder: Path) -> None:
    if folder.exists() and not (folder / "bundle.json").is_file() and any(folder.iterdir()):
        raise BenchError(f"{folder} exists and is not a bundle; name a new or empty folder")


def write_bundle(
    tools: Toolchain,
    cases: Sequence[Case],
    columns: Sequence[str],
    arch: str,
    folder: Path,
    progress: Callable[[str], None],
    with_programs: bool,
) -> None:
    """An older bundle in `folder` stays until the new one is whole."""
    check_replaceable(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as beside:
        (staged := Path(beside, "bundle")).mkdir()
        writer = Writer(tools, arch, staged)
        run(tools.llvm / "llvm-strip", tools.tool("gpuidx-bundle"), "-o", staged / "run")
        manifest = {"version": FORMAT_VERSION, "arch": arch}
        if arch != SPIRV:
            manifest["compare"] = writer.place(BENCH / "kernels/compare.cu", "stock")["code"]
        entries = []
        for number, case in enumerate(cases, 1):
            progress(f"[{number}/{len(cases)}] building {case.name} for {arch}")
            entries.append(writer.case(case, columns))
        if all("skipped" in entry for entry in entries):
            raise BenchError(f"{cases[0].name}: {entries[0]['skipped']}")
        programs = []
        if with_programs:
            progress("building the example program and the sweeps")
            programs = writer.programs() + writer.sweeps()
        writer.write_json("bundle.json", manifest | {"cases": entries, "programs": programs})
        if folder.exists():
            folder.rename(Path(beside, "old"))
        staged.rename(folder)
