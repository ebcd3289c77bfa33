"""Stock compilers, hand-tuned code and gpuidx, side by side.

With no command, it counts instructions, estimates times from them by a model, and then, if there is
a GPU, measures times.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from . import (
    BENCH,
    ROOT,
    BenchError,
    cost,
    count,
    estimate,
    frontends,
    publish,
    results,
    static,
    tables,
    targets,
    validate,
)
from .bundle import write_bundle
from .cases import SPIRV, Case, read_cases, select, target_of
from .toolchain import COLUMNS, Toolchain, grain_of, lacks_headers

CASES, TARGETS = BENCH / "cases.toml", BENCH / "targets.toml"
PASSED, FAILED, BAD_INPUT, NO_DEVICE = range(4)


def progress(text: str) -> None:
    """On a terminal each line replaces the last, and an empty one wipes it."""
    if sys.stderr.isatty():
        print(f"\033[K{text}", end="\r", file=sys.stderr, flush=True)
    elif text:
        print(text, file=sys.stderr)


def column_list(text: str) -> list[str]:
    """Stock always comes first: the others are compared with it."""
    for column in text.split(","):
        if column not in COLUMNS and grain_of(column) is None:
            known = ", ".join(COLUMNS)
            raise argparse.ArgumentTypeError(f"no column '{column}'; expected {known} or grainN")
    return list(dict.fromkeys(["stock", *text.split(",")]))


def chosen_cases(
    options: argparse.Namespace, archs: list[str], for_cpu: bool = False
) -> list[Case]:
    cases = select(read_cases(options.cases, for_cpu), options.pattern, lambda c: (c.name, c.group))
    if left_out := [case.name for case in cases if lacks_headers(case.call.source)]:
        names = ", ".join(left_out)
        print(f"left out until bench/libraries/fetch.sh has run: {names}", file=sys.stderr)
    cases = [c for c in cases if c.name not in left_out and any(map(c.runs_on, archs))]
    if not cases:
        raise BenchError(f"none of the chosen cases can be built for {' or '.join(archs)}")
    return cases


def count_rows(options: argparse.Namespace, tools: Toolchain) -> list[results.Row]:
    archs = options.arch.split(",")
    if others := set(archs) - set(count.ARCHS):
        raise BenchError(f"the tracer knows {' and '.join(count.ARCHS)}, not {min(others)}")
    cases = chosen_cases(options, archs)
    work = [(case, arch) for arch in archs for case in cases if case.runs_on(arch)]
    rows = []
    for number, (case, arch) in enumerate(work, 1):
        progress(f"[{number}/{len(work)}] counting {case.name} on {arch}")
        rows.append(count.Counter(tools, case, arch).row(options.columns))
    progress("")
    return rows


def count_command(options: argparse.Namespace, tools: Toolchain) -> int:
    rows = count_rows(options, tools)
    for arch, members in results.grouped(rows, "arch").items():
        print(tables.as_text(tables.counts(arch, members)), end="\n\n")
    problems = results.problems(rows)
    if options.check:
        problems += targets.shortfalls(tools, rows, options.check)
    print("".join(f"{line}\n" for line in results.doubts(rows) + problems), end="", flush=True)
    if options.json:
        results.write_file(options.json, results.dump({"rows": rows}))
    return FAILED if problems else PASSED


def print_verdicts(verdicts: Iterable[targets.Verdict]) -> bool:
    """Returns whether all targets are met."""
    found = list(verdicts)
    print("".join(f"{'met' if met else 'MISSED':8}{text}\n" for met, text in found), end="")
    return all(met for met, _ in found)


def static_command(options: argparse.Namespace, tools: Toolchain) -> int:
    limits = targets.read(options.check or TARGETS).get("static", {})
    cases, rows = chosen_cases(options, [SPIRV]), []
    if options.listings:
        options.listings.mkdir(parents=True, exist_ok=True)
    for number, case in enumerate(cases, 1):
        progress(f"[{number}/{len(cases)}] compiling {case.name} for {static.DEVICE}")
        rows.append(static.row(tools, case, options.columns, options.listings))
    progress("")
    if all("skipped" in row for row in rows):
        raise BenchError(results.skips(rows)[0])
    print(tables.as_text(tables.static_counts(rows)), end="\n\n")
    problems = results.problems(rows)
    print("".join(f"{line}\n" for line in results.skips(rows) + problems), end="")
    met = print_verdicts(targets.gain_verdicts(rows, limits, "instructions"))
    if options.json:
        results.write_file(options.json, results.dump({"rows": rows}))
    return FAILED if problems or (options.check and not met) else PASSED


def frontends_command(options: argparse.Namespace, tools: Toolchain) -> int:
    paths = options.scripts or sorted(frontends.SCRIPTS.glob("*.py"))
    outcomes = []
    for number, path in enumerate(paths, 1):
        progress(f"[{number}/{len(paths)}] running {path.stem}")
        script = frontends.Script(tools, path, ["--small"] * options.small, options.verbose)
        outcomes.append(script.measure("exec" if options.exec else "enable"))
    progress("")
    if rows := [row for outcome in outcomes for row in outcome.rows]:
        print(tables.as_text(tables.counts("sm_90", rows)), end="\n\n")
    for outcome in outcomes:
        print("\n".join(outcome.problems) or outcome.summary)
    if options.json:
        results.write_file(options.json, results.dump({"rows": rows}))
    return FAILED if any(outcome.problems for outcome in outcomes) else PASSED


def print_estimates(tools: Toolchain, rows: list[results.Row]) -> None:
    if not (found := estimate.by_card(tools, rows)):
        raise BenchError("these counts lack what the model needs; count again")
    print("These are a model's estimates, and no measurements. docs/time.md has its error.\n")
    for title, members in found.items():
        print(tables.as_text(tables.estimates(title, members)), end="\n\n", flush=True)


def estimate_command(options: argparse.Namespace, tools: Toolchain) -> int:
    if options.counts:
        stored = results.load(options.counts)["rows"]
        rows = select(stored, options.pattern, lambda row: (row["case"], row["group"]))
    else:
        rows = count_rows(options, tools)
    print_estimates(tools, rows)
    problems = results.problems(rows)
    print("".join(f"{line}\n" for line in problems), end="")
    return FAILED if problems else PASSED


def validate_command(options: argparse.Namespace, tools: Toolchain) -> int:
    if options.times:
        times, counts = results.load(options.times), results.load(options.counts)
        if "device" not in times or results.is_of_cpu(times):
            raise BenchError(f"{options.times}: expected the times of a GPU")
        card = validate.card_of(times, options.card)
        found = [validate.against_times(tools, card, times["rows"], counts["rows"])]
    else:
        found = list(validate.against_published(tools))
    print("\n\n".join(map(tables.as_text, found)))
    return PASSED


def make_bundle(options: argparse.Namespace, tools: Toolchain, arch: str, folder: Path) -> None:
    """The example, a CUDA program, comes along only with the whole of the planned column."""
    whole = not options.pattern and options.cases == CASES and "planned" in options.columns
    with_programs = whole and target_of(arch) == "nvptx"
    cases = chosen_cases(options, [arch], arch == SPIRV and not options.full_size)
    write_bundle(tools, cases, options.columns, arch, folder, progress, with_programs)
    progress("")


def bundle_command(options: argparse.Namespace, tools: Toolchain) -> int:
    make_bundle(options, tools, options.arch, options.output)
    size = sum(path.stat().st_size for path in options.output.rglob("*") if path.is_file())
    print(f"wrote {options.output} ({size / 2**20:.1f} MiB); on the GPU's machine, start its ./run")
    return PASSED


def ask_for_gpu(tools: Toolchain) -> subprocess.CompletedProcess[str]:
    command = [str(tools.tool("gpuidx-bundle")), "--print-arch"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def time_command(options: argparse.Namespace, tools: Toolchain) -> int:
    limits = targets.read(options.check or TARGETS).get("cpu", {})
    if not (arch := options.arch):
        if (gpu := ask_for_gpu(tools)).returncode:
            print(gpu.stderr, end="", file=sys.stderr)
            return gpu.returncode
        arch = gpu.stdout.strip()
    folder, path = tools.scratch / "bundle", options.json or tools.scratch / "times.json"
    make_bundle(options, tools, arch, folder)
    status = subprocess.run([folder / "run", f"--json={path}"], check=False).returncode
    if arch == SPIRV and status in (PASSED, FAILED) and path.is_file():
        times = results.load(path)
        if results.is_of_cpu(times):
            print()
            if not print_verdicts(targets.cpu_verdicts(times["rows"], limits)) and options.check:
                return FAILED
    return status


def draw_chart(counts: Path, times: Path | None, path: Path) -> None:
    try:
        from . import chart  # the one part that needs more than Python itself
    except ModuleNotFoundError as error:
        raise BenchError(f"the chart needs {error.name}; see docs/benchmark.md") from None
    chart.draw(results.load(counts), results.load(times) if times else None, path)


def all_command(options: argparse.Namespace, tools: Toolchain) -> int:
    folder = options.output or tools.build / "bench"
    folder.mkdir(parents=True, exist_ok=True)
    counts, times = folder / "counts.json", folder / "times.json"
    options.json, options.check = counts, None
    status, timed = count_command(options, tools), None
    print_estimates(tools, results.load(counts)["rows"])
    if ask_for_gpu(tools).returncode == NO_DEVICE:
        print("There is no GPU here, so nothing was timed.")
    else:
        options.json, options.arch = times, None
        timed = time_command(options, tools)
    draw_chart(counts, times if timed in (PASSED, FAILED) else None, folder / "chart.svg")
    print(f"The results and the chart are in {folder}.")
    return status or timed or PASSED


def cost_command(options: argparse.Namespace, tools: Toolchain) -> int:
    rows = cost.measure(tools, max(options.size, 1), max(options.repeats, 1), progress)
    progress("")
    print(tables.as_text(tables.cost(rows)))
    if options.json:
        results.write_file(options.json, results.dump({"rows": rows}))
    return PASSED


def publish_command(options: argparse.Namespace, tools: Toolchain) -> int:
    publish.refresh(options.docs / "benchmark.md", publish.sections(tools, options.results))
    if (page := options.docs / "time.md").exists():
        errors = [tables.as_markdown(table) for table in validate.against_published(tools)]
        publish.refresh(page, {"error": errors})
    counts, times = options.results / "counts.json", options.results / "times.json"
    draw_chart(counts, times if times.exists() else None, options.docs / "benchmark.svg")
    return PASSED


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    built = argparse.ArgumentParser(add_help=False)
    built.add_argument("--build", type=Path, default=ROOT / "build", help="default: build/")
    chosen = argparse.ArgumentParser(add_help=False, parents=[built])
    add = chosen.add_argument
    add("pattern", nargs="?", default="", help="regular expression on a case's name or group")
    add("--cases", type=Path, default=CASES, help="default: bench/cases.toml")
    add("--columns", type=column_list, default=",".join(COLUMNS), help="default: %(default)s")
    both_archs = ",".join(count.ARCHS)

    checked = argparse.ArgumentParser(add_help=False)
    add = checked.add_argument
    add("--json", type=Path, metavar="FILE", help="also write the results here")
    add(
        "--check",
        type=Path,
        nargs="?",
        const=TARGETS,
        metavar="FILE",
        help="fail below the figures of bench/targets.toml, or of FILE",
    )
    sized = argparse.ArgumentParser(add_help=False, parents=[chosen])
    sized.add_argument("--full-size", action="store_true", help="for spirv: a GPU's sizes")

    command = commands.add_parser("all", parents=[sized], help="count, estimate, time (default)")
    command.add_argument("--arch", default=both_archs, help="to count on; default: %(default)s")
    command.add_argument("-o", "--output", type=Path, help="folder; default: build/bench/")
    command.set_defaults(action=all_command)

    command = commands.add_parser(
        "count", parents=[chosen, checked], help="count executed instructions"
    )
    command.add_argument("--arch", default=both_archs, help="default: %(default)s")
    command.set_defaults(action=count_command)

    command = commands.add_parser("static", parents=[chosen, checked], help="count Intel's code")
    command.add_argument("--listings", type=Path, metavar="DIR", help="keep the assembly here")
    command.set_defaults(action=static_command)

    command = commands.add_parser("frontends", parents=[built], help="count what Python launches")
    add = command.add_argument
    add("scripts", nargs="*", type=Path, metavar="SCRIPT", help="default: bench/scripts/*.py")
    add("--small", action="store_true", help="pass this on to each script")
    add("--exec", action="store_true", help="use gpuidx-exec, and not gpuidx.enable()")
    add("-v", "--verbose", action="store_true", help="show what the scripts print")
    add("--json", type=Path, metavar="FILE", help="also write the results here")
    command.set_defaults(action=frontends_command)

    command = commands.add_parser("estimate", parents=[chosen], help="estimate times by a model")
    command.add_argument("--arch", default=both_archs, help="to count on; default: %(default)s")
    command.add_argument("--counts", type=Path, metavar="FILE", help="use these, and do not count")
    command.set_defaults(action=estimate_command)

    command = commands.add_parser("validate", parents=[built], help="show the model's error")
    add = command.add_argument
    add("--times", type=Path, metavar="FILE", help="against these; default: published ones")
    add(
        "--counts",
        type=Path,
        default=BENCH / "results/counts.json",
        metavar="FILE",
        help="of the code that was timed; default: bench/results/counts.json",
    )
    add("--card", help="the card of Cards.def that is most like the one that was timed")
    command.set_defaults(action=validate_command)

    command = commands.add_parser("time", parents=[sized, checked], help="check and time here")
    command.add_argument("--arch", help="spirv for an OpenCL device; default: the GPU's")
    command.set_defaults(action=time_command)

    command = commands.add_parser("bundle", parents=[sized], help="build for another machine")
    command.add_argument("--arch", default="sm_90", help="default: %(default)s")
    command.add_argument("-o", "--output", type=Path, required=True, help="the folder to write")
    command.set_defaults(action=bundle_command)

    command = commands.add_parser("cost", parents=[built], help="measure compile time and memory")
    command.add_argument("--size", type=int, default=50, help="of the smaller inputs; default: 50")
    command.add_argument("--repeats", type=int, default=5, help="default: %(default)s")
    command.add_argument("--json", type=Path, metavar="FILE", help="also write the results here")
    command.set_defaults(action=cost_command)

    command = commands.add_parser("publish", parents=[built], help="refresh the manual's figures")
    add = command.add_argument
    add("--results", type=Path, default=BENCH / "results", help="default: bench/results/")
    add("--docs", type=Path, default=ROOT / "docs", help="default: docs/")
    command.set_defaults(action=publish_command)
    return parser


def main() -> int:
    arguments = sys.argv[1:]
    known = "all count static frontends estimate validate time bundle cost publish"
    if not arguments or arguments[0] not in (*known.split(), "-h", "--help"):
        arguments.insert(0, "all")
    options = make_parser().parse_args(arguments)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            return int(options.action(options, Toolchain(options.build, Path(scratch))))
    except (BenchError, OSError) as error:
        print(f"bench/run: error: {error}", file=sys.stderr)
        return BAD_INPUT
