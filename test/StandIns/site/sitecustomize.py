"""Fits the Python front ends to the stand-ins.

Those that link the real libcudart statically are given its stand-in. For ExecutePTX.cpp, those that
make cubins without starting a ptxas keep their PTX in STANDIN_ASSEMBLED.

Python runs this when it starts, if the folder is on PYTHONPATH. It imports no front end.
"""

import ctypes
import os
import sys
import uuid
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from importlib.machinery import PathFinder
from pathlib import Path

NOT_SUPPORTED = ctypes.CFUNCTYPE(c_int)(lambda: 801)


def patch_bindings(module):
    """CuPy calls the runtime through the table of functions that cuda-bindings exports."""
    runtime = ctypes.CDLL("libcudart.so.13")
    set_pointer = ctypes.PYFUNCTYPE(c_int, ctypes.py_object, c_void_p)(
        ("PyCapsule_SetPointer", ctypes.pythonapi)
    )
    for name, capsule in module.__pyx_capi__.items():
        if name.startswith("cuda"):
            set_pointer(capsule, ctypes.cast(getattr(runtime, name, NOT_SUPPORTED), c_void_p))


def patch_warp(module):
    """Warp's runtime has no symbols, so the functions of Warp's that call it are replaced."""
    runtime = ctypes.CDLL("libcudart.so.13")

    def allocate(size):
        address = c_void_p()
        runtime.cudaMalloc(ctypes.byref(address), c_size_t(size))
        return address.value

    def free(address):
        runtime.cudaFree(c_void_p(address))

    def copy(_context, to, source, size, _stream):
        ctypes.memmove(to, source, size)
        return True

    def fill(_context, to, value, size, _stream):
        ctypes.memset(to, value, size)
        return True

    def function(result, *parameters):
        return ctypes.CFUNCTYPE(result, *parameters)

    on_device = function(c_void_p, c_void_p, c_size_t)(lambda _, size: allocate(size))
    from_device = function(None, c_void_p, c_void_p)(lambda _, address: free(address))
    any_way = function(c_bool, c_void_p, c_void_p, c_void_p, c_size_t, c_void_p)(copy)
    succeed = function(c_uint64)(lambda: 0)
    doubles = {
        "alloc_pinned": function(c_void_p, c_size_t, c_char_p)(lambda size, _: allocate(size)),
        "free_pinned": function(None, c_void_p)(free),
        "alloc_device_default": on_device,
        "alloc_device_async": on_device,
        "free_device_default": from_device,
        "free_device_async": from_device,
        "memcpy_h2d": any_way,
        "memcpy_d2h": any_way,
        "memcpy_d2d": any_way,
        "memset_device": function(c_bool, c_void_p, c_void_p, c_int, c_size_t, c_void_p)(fill),
        "cuda_context_check": succeed,
        "cuda_stream_is_capturing": succeed,
    }
    load = module.Runtime.load_dll

    def load_with_doubles(self, path):
        library = load(self, path)
        # Warp gives each function its types, so each name needs an object of its own.
        for name, double in doubles.items():
            setattr(library, f"wp_{name}", library._FuncPtr(ctypes.cast(double, c_void_p).value))
        return library

    module.Runtime.load_dll = load_with_doubles


def keep(ptx, cubin):
    stem = Path(os.environ["STANDIN_ASSEMBLED"], uuid.uuid4().hex)
    stem.with_suffix(".ptx").write_bytes(ptx)
    stem.with_suffix(".cubin").write_bytes(cubin)


def keep_from_cupy(module):
    original = module._NVRTCProgram.compile

    def compile_and_keep(self, *args, **keywords):
        result = original(self, *args, **keywords)
        if self.method == "cubin":
            keep(module.nvrtc.getPTX(self.ptr), result[0])
        return result

    module._NVRTCProgram.compile = compile_and_keep


def keep_from_warp(module):
    original = module.build_cuda

    def build_and_keep(source, arch, output, **keywords):
        original(source, arch, output, **keywords)
        if output.endswith(".cubin"):
            original(source, arch, f"{output}.ptx", **keywords)
            keep(Path(f"{output}.ptx").read_bytes(), Path(output).read_bytes())

    module.build_cuda = build_and_keep


def keep_from_numba(module):
    original = module._Linker.complete

    def complete_and_keep(self):
        ptx = self.get_linked_ptx() if self._has_ltoir else self._object_codes[0].code
        cubin = original(self)
        keep(ptx, cubin.code)
        return cubin

    module._Linker.complete = complete_and_keep


class Patcher:
    """Patches a module once it has been imported."""

    def find_spec(self, name, path, _target=None):
        spec = name in PATCHES and PathFinder.find_spec(name, path)
        if not spec:
            return None
        execute = spec.loader.exec_module

        def execute_and_patch(module):
            execute(module)
            PATCHES[name](module)

        spec.loader.exec_module = execute_and_patch
        return spec


PATCHES = {"cuda.bindings.cyruntime": patch_bindings, "warp._src.context": patch_warp}
if "STANDIN_ASSEMBLED" in os.environ:
    PATCHES["cupy.cuda.compiler"] = keep_from_cupy
    PATCHES["warp._src.build"] = keep_from_warp
    PATCHES["numba.cuda.cudadrv.driver"] = keep_from_numba
sys.meta_path.insert(0, Patcher())
