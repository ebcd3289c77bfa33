"""Floating-point constants as LLVM 23 prints them, respelled for LLVM 22 to read.

Triton has used such an LLVM since 3.8. A spelling that is not handled here stays, and is refused.
"""

import math
import re
import struct
from fractions import Fraction

# Bits of precision, and the exponent of the smallest normal value.
_FORMATS = {"half": (11, -14), "bfloat": (8, -126), "float": (24, -126), "double": (53, -1022)}

_TOKEN = re.compile(
    r"""
    "[^"]*" | ;.* |
    (?<![\w%@!$.-]) (?:
        (?P<type> half | bfloat | float | double ) |
        f0x (?P<bits> [0-9A-F]+ ) |
        (?P<special> [-+] (?: inf | qnan ) ) |
        (?P<decimal> -? \d+ \. \d+ e [-+] \d+ )
    ) (?![\w.:])
    """,
    re.VERBOSE,
)


def _as_double(value: float) -> str:
    """The older spelling, for a value of any type that holds it exactly."""
    return "0x" + struct.pack(">d", value).hex().upper()


def _round(decimal: str, kind: str) -> float:
    # Going through a double would round twice.
    precision, lowest = _FORMATS[kind]
    unit = Fraction(2) ** (max(math.frexp(float(decimal))[1] - 1, lowest) - precision + 1)
    return math.copysign(round(Fraction(decimal) / unit) * unit, float(decimal))


def _widen(bits: str) -> str:
    (value,) = struct.unpack(">f", bytes.fromhex(bits))
    if math.isnan(value):  # A conversion would set the quiet bit.
        word = int(bits, 16)
        return f"0x{word >> 31 << 63 | 0x7FF << 52 | (word & 0x7FFFFF) << 29:016X}"
    return _as_double(value)


def respell(ir: str) -> str:
    kind = "double"  # A constant has the last type that was named before it.

    def replace(token: re.Match[str]) -> str:
        nonlocal kind
        if token["type"]:
            kind = token["type"]
        elif token["special"]:
            return _as_double(float(token["special"].replace("q", "")))
        elif token["decimal"]:
            return _as_double(_round(token["decimal"], kind))
        elif bits := token["bits"]:
            match kind, len(bits):
                case "half", 4:
                    return f"0xH{bits}"
                case "bfloat", 4:
                    return f"0xR{bits}"
                case "float", 8:
                    return _widen(bits)
                case "double", 16:
                    return f"0x{bits}"
        return token[0]

    return _TOKEN.sub(replace, ir)
