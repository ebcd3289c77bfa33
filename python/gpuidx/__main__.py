"""`python -m gpuidx prefix` and its like print where a part of gpuidx is."""

import argparse
from pathlib import Path

from ._library import locate

PARTS = {
    "prefix": "..",
    "plugin": "GPUIdx-*.so",
    "mlir-plugin": "GPUIdxMLIR-*.so",
    "cmake": "cmake/gpuidx",
    "pkgconfig": "pkgconfig",
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m gpuidx", description="Prints the path of a part.")
    parser.add_argument("part", choices=PARTS)
    part = parser.parse_args().part
    folder = Path(locate("libgpuidx_rt.so.0")).parent
    found = sorted(folder.glob(PARTS[part])) if folder.is_absolute() else []
    if not found:
        parser.exit(1, f"gpuidx: error: this installation has no {part}\n")
    print(found[-1].resolve())


if __name__ == "__main__":
    main()
