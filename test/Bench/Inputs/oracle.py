"""Number formats for the tracer's tests. They share no code with it, and round by search."""

import bisect
import math
import random
import struct
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Float:
    size: int  # in bytes
    code: str  # of struct, for a format whose upper bytes these are
    infinity: int

    def value(self, bits: int) -> float:
        data = bits.to_bytes(self.size, "little").rjust(struct.calcsize(self.code), b"\0")
        return struct.unpack("<" + self.code, data)[0]

    def magnitude(self, bits: int) -> Fraction:
        """Infinity stands where the next number would."""
        if bits == self.infinity:
            return 2 * self.magnitude(bits - 1) - self.magnitude(bits - 2)
        return Fraction(self.value(bits))

    def bits(self, x: float | Fraction, toward_zero: bool = False) -> int:
        sign = (math.copysign(1, x) < 0 if isinstance(x, float) else x < 0) << 8 * self.size - 1
        if x != x or abs(x) == math.inf:
            return sign | self.infinity + (x != x)
        size = abs(Fraction(x))
        below = bisect.bisect(range(self.infinity), size, key=self.magnitude) - 1
        past_middle = 2 * size - self.magnitude(below) - self.magnitude(below + 1)
        up = not toward_zero and (past_middle > 0 or (past_middle == 0 and below % 2))
        return sign | below + up

    def round(self, x: float | Fraction, toward_zero: bool = False) -> float:
        return self.value(self.bits(x, toward_zero))

    def sample(self, generator: random.Random) -> float:
        return self.round(generator.choice((-1, 1)) * 2 ** generator.uniform(-3, 5))


@dataclass(frozen=True)
class Integer:
    size: int
    signed: bool

    def value(self, bits: int) -> int:
        return int.from_bytes(bits.to_bytes(self.size, "little"), "little", signed=self.signed)

    def bits(self, x: float) -> int:
        return int(x) % 256**self.size

    def sample(self, generator: random.Random) -> int:
        return self.value(generator.getrandbits(8 * self.size))


F16, BF16 = Float(2, "e", 0x7C00), Float(2, "f", 0x7F80)
F32, F64 = Float(4, "f", 0x7F800000), Float(8, "d", 0x7FF << 52)
SCALARS: dict[str, Float | Integer] = {"f16": F16, "bf16": BF16, "f32": F32, "f64": F64} | {
    f"{kind}{8 * size}": Integer(size, kind == "s") for kind in "su" for size in (2, 4, 8)
}


def fused(a: float, b: float, c: float) -> float | Fraction:
    """a * b + c, not rounded."""
    if not all(map(math.isfinite, (a, b, c))):
        return a * b + c
    return Fraction(a) * Fraction(b) + Fraction(c) or a * b + c
