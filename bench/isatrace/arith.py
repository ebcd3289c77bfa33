"""Bit-level integer and IEEE 754 arithmetic shared by both instruction sets."""

import math
import operator
import struct
from collections.abc import Callable
from fractions import Fraction

Real = float | Fraction
Format = int | str  # the width of an IEEE format, or BF16
M32, M64 = 2**32 - 1, 2**64 - 1
BF16 = "bf16"
# format: (width, precision)
FORMATS: dict[Format, tuple[int, int]] = {16: (16, 11), BF16: (16, 8), 32: (32, 24), 64: (64, 53)}
COMPARE = {name: getattr(operator, name) for name in ("lt", "le", "gt", "ge", "eq", "ne")}


def mask(bits: int) -> int:
    return (1 << bits) - 1


def extend(x: int, bits: int, signed: bool = True) -> int:
    """The low `bits` of x as a signed or unsigned number."""
    x &= mask(bits)
    return x - (1 << bits) if signed and bits and x >> bits - 1 else x


def reverse(x: int) -> int:
    return int(f"{x:032b}"[::-1], 2)


def to_float(x: int, form: Format) -> float:
    if form == BF16:
        return to_float(x << 16, 32)
    width = FORMATS[form][0]
    data = (x & mask(width)).to_bytes(width // 8, "little")
    return float(struct.unpack({16: "<e", 32: "<f", 64: "<d"}[width], data)[0])


def to_bits(x: Real, form: Format, mode: str = "RN") -> int:
    """Round once: to nearest (RN), toward zero (RZ), up (RP) or down (RM)."""
    width, precision = FORMATS[form]
    infinity = mask(width - precision) << precision - 1
    if x != x:
        return mask(width - 1)
    if x in (0, math.inf, -math.inf):
        return (math.copysign(1, x) < 0) << width - 1 | (infinity if x else 0)
    size, lowest = abs(Fraction(x)), 2 - 2 ** (width - precision - 1)
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent = max(exponent - (size < Fraction(2) ** exponent), lowest)
    scaled = size / Fraction(2) ** (exponent - precision + 1)
    inward = mode in ("RZ", "RP" if x < 0 else "RM")
    digits = round(scaled) if mode == "RN" else math.floor(scaled) if inward else math.ceil(scaled)
    limit = infinity - inward
    return (x < 0) << width - 1 | min((exponent - lowest << precision - 1) + digits, limit)


def flush(bits: int, form: Format) -> int:
    """A subnormal number becomes a zero of its sign."""
    width, precision = FORMATS[form]
    return bits if (bits & mask(width - 1)) >> precision - 1 else bits & 1 << width - 1


def clamp(x: Real) -> Real:
    """Into [+0, 1]; NaN gives 0."""
    return min(x, 1.0) if x > 0 else 0.0


def fma(a: float, b: float, c: float = -0.0) -> Real:
    """a * b + c, not yet rounded."""
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    return (Fraction(a) * Fraction(b) + Fraction(c) or a * b + c) if math.isfinite(c) else c


def integral(x: float, how: Callable[[float], int]) -> float:
    return math.copysign(how(x), x) if math.isfinite(x) else x


def saturate(x: float, bits: int, signed: bool) -> int:
    """Truncate to an integer type, clamping; NaN gives 0."""
    low = -(1 << bits - 1) if signed else 0
    return 0 if x != x else int(min(max(x, low), low + mask(bits)))


def pick(how: Callable[..., float], *xs: float) -> float:
    """min or max that ignores a NaN, and puts -0 below +0."""
    numbers = (x for x in xs if x == x)
    return how(numbers, key=lambda x: (x, math.copysign(1, x)), default=math.nan)


def moderate(width: int, *xs: float) -> bool:
    """Whether these are so far from overflow and underflow that division needs no scaling."""
    limit = 2.0 ** (45 if width == 32 else 350)
    return all(1 / limit < abs(x) < limit for x in xs)


# The hardware's approximations, modelled as correctly rounded.
APPROXIMATE: dict[str, Callable[[float], float]] = {
    "rcp": lambda x: 1 / x if x else math.copysign(math.inf, x),
    "sqrt": lambda x: math.sqrt(x) if x >= 0 else math.nan,
    "rsq": lambda x: APPROXIMATE["rcp"](APPROXIMATE["sqrt"](x)),
    "exp": lambda x: math.inf if x > 1000 else 2.0**x,
    "log": lambda x: math.log2(x) if x > 0 else -math.inf if x == 0 else math.nan,
    "tanh": math.tanh,
}
