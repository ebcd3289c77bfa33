"""Finding gpuidx's shared libraries."""

import ctypes
import os
import shutil
import sys
from pathlib import Path

from ._errors import LibraryNotFound


def locate(file: str) -> str:
    """The named folder, else the wheel's, else the installation on the PATH, else the loader's."""
    if folder := os.environ.get("GPUIDX_LIBRARY_DIR"):
        return str(Path(folder, file).absolute())
    # In an editable install, the built files are in a second folder of the package.
    for package in sys.modules[__package__].__path__:
        if (path := Path(package, "lib", file)).exists():
            return str(path.absolute())
    if driver := shutil.which("gpuidx-opt"):
        prefix = Path(driver).resolve().parent.parent
        for pattern in (f"lib*/{file}", f"lib/*/{file}"):
            for path in sorted(prefix.glob(pattern)):
                return str(path)
    return file


def load(file: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(locate(file))
    except OSError as error:
        raise LibraryNotFound(
            f"cannot load {file}: put gpuidx-opt on the PATH, or name the library's folder "
            f"with GPUIDX_LIBRARY_DIR ({error})"
        ) from None
