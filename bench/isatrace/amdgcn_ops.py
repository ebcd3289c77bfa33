"""What the arithmetic instructions of gfx942 compute."""

import functools
import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from .arith import (
    APPROXIMATE,
    COMPARE,
    Real,
    extend,
    fma,
    integral,
    mask,
    moderate,
    pick,
    reverse,
    saturate,
    to_bits,
    to_float,
)
from .machine import (
    Unknown,
)

Row = tuple[str, Callable[..., Any]]


def carried(total: int, bits: int = 32) -> tuple[int, bool]:
    return total, total >> bits != 0


def overflowed(total: int) -> tuple[int, bool]:
    return total, total != extend(total, 32)


def leading(x: int, bits: int) -> int:
    """Leading zeros, or leading ones of a negative number; -1 if there is nothing else."""
    return -1 if x in (0, -1) else bits - max(x, ~x).bit_length()


def float_class(x: float, classes: int, tiny: float) -> int:
    size = 0 if x == 0 else 1 if abs(x) < tiny else 2 if math.isfinite(x) else 3
    return classes >> (1 if x != x else 5 - size if math.copysign(1, x) < 0 else 6 + size) & 1


def float_compare(name: str, a: float, b: float) -> bool:
    if name[0] == "n" or name == "u":
        return not float_compare(name[1:] or "o", a, b)
    return a == a and b == b and (name == "o" or COMPARE[name.replace("lg", "ne")](a, b))


def div_scale(width: int, x: float, divisor: float, dividend: float) -> tuple[float, bool]:
    if not moderate(width, divisor, dividend) and all(
        v and math.isfinite(v) for v in (divisor, dividend)
    ):
        raise Unknown("v_div_scale of very large or small operands")
    return x, False  # v_div_fixup sees to zeros, infinities and NaNs


def div_fixup(quotient: float, divisor: float, dividend: float) -> float:
    if all(v and math.isfinite(v) for v in (divisor, dividend)):
        return math.copysign(quotient, math.copysign(1, divisor) * dividend)
    return dividend / divisor if divisor else dividend * APPROXIMATE["rcp"](divisor)


def ldexp(x: float, n: int) -> Real:
    return Fraction(x) * Fraction(2) ** max(-3000, min(n, 3000)) if x and math.isfinite(x) else x


def single(x: Real) -> float:
    return to_float(to_bits(x, 32), 32)


def pack_halves(low: float, high: float, mode: str = "RN") -> int:
    return to_bits(high, 16, mode) << 16 | to_bits(low, 16, mode)


def median(a: float, b: float, c: float) -> float:
    if a != a or b != b or c != c:
        return pick(min, a, b, c)
    return pick(max, pick(min, a, b), pick(min, pick(max, a, b), c))


def perm(a: int, b: int, selector: int) -> int:
    both = a << 32 | b
    table = [
        *both.to_bytes(8, "little"),
        *(255 * (both >> n & 1) for n in (15, 31, 47, 63)),
        0,
        255,
    ]
    return sum(table[min(selector >> n & 255, 13)] << n for n in (0, 8, 16, 24))


def table() -> dict[str, Row]:
    """Opcode: ("results=sources", function).

    Types: h/H 16, t/T 24, u/i 32, U/I 64 bits, unsigned/signed; e half; f float; d double;
    m this lane's bit of a mask; c scc; z scc set if the result is not zero. A `+` makes the
    destination the last source too.
    """
    add, sub, mul = operator.add, operator.sub, operator.mul
    ops: dict[str, Row] = {}
    function: Callable[..., Any]

    def define(names: str, types: str, function: Callable[..., Any]) -> None:
        ops.update(dict.fromkeys(names.split(), (types, function)))

    define(
        "s_mov_b32 v_mov_b32 v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32 "
        "v_readfirstlane_b32 ds_swizzle_b32",
        "u=u",
        int,
    )
    define("ds_bpermute_b32 ds_permute_b32", "u=uu", lambda lane, a: a)
    define("s_mov_b64 v_mov_b64", "U=U", int)
    define("s_movk_i32 s_sext_i32_i16", "u=H", int)
    define("s_sext_i32_i8", "u=u", lambda a: extend(a, 8))
    define("s_add_u32", "uc=uu", lambda a, b: carried(a + b))
    define("s_addc_u32", "uc=uuc", lambda a, b, c: carried(a + b + c))
    define("s_sub_u32", "uc=uu", lambda a, b: carried(a - b))
    define("s_subb_u32", "uc=uuc", lambda a, b, c: carried(a - b - c))
    define("s_add_i32", "uc=ii", lambda a, b: overflowed(a + b))
    define("s_sub_i32", "uc=ii", lambda a, b: overflowed(a - b))
    define("s_addk_i32", "uc=Hi+", lambda a, b: overflowed(a + b))
    define("s_mulk_i32", "u=Hi+", mul)
    define("s_abs_i32", "uz=i", abs)
    define("s_mul_i32 v_mul_lo_u32", "u=uu", mul)
    define("s_brev_b32 v_bfrev_b32", "u=u", reverse)
    define("s_bfm_b32 v_bfm_b32", "u=uu", lambda n, at: mask(n & 31) << (at & 31))
    define("s_bitset0_b32", "u=uu+", lambda n, a: a & ~(1 << n % 32))
    define("s_bitset1_b32", "u=uu+", lambda n, a: a | 1 << n % 32)
    define("s_pack_ll_b32_b16", "u=hh", lambda a, b: b << 16 | a)
    define("s_pack_lh_b32_b16", "u=hu", lambda a, b: b & 0xFFFF0000 | a)
    define("s_pack_hh_b32_b16", "u=uu", lambda a, b: b & 0xFFFF0000 | a >> 16)
    define("s_flbit_i32_b32 v_ffbh_u32", "u=u", lambda a: leading(a, 32))
    define("s_flbit_i32 v_ffbh_i32", "u=i", lambda a: leading(a, 32))
    define("s_flbit_i32_b64", "u=U", lambda a: leading(a, 64))
    define("s_ff1_i32_b32 s_ff1_i32_b64 v_ffbl_b32", "u=U", lambda a: (a & -a).bit_length() - 1)
    define("v_add_co_u32 v_addc_co_u32", "um=uum", lambda *terms: carried(sum(terms)))
    define("v_sub_co_u32 v_subb_co_u32", "um=uum", lambda a, *terms: carried(a - sum(terms)))
    define("v_subrev_co_u32 v_subbrev_co_u32", "um=uum", lambda a, b, c=0: carried(b - a - c))
    define("v_mad_u64_u32", "Um=uuU", lambda a, b, c: carried(a * b + c, 64))
    define(
        "v_mad_i64_i32",
        "Um=iiI",
        lambda a, b, c: (a * b + c, Unknown("the carry of v_mad_i64_i32")),
    )
    define("v_add_u32 v_add3_u32", "u=uuu", lambda *terms: sum(terms))
    define("v_sub_u32", "u=uu", sub)
    define("v_subrev_u32", "u=uu", lambda a, b: b - a)
    define("v_add_u16", "h=hh", add)
    define("v_sub_u16", "h=hh", sub)
    define("v_subrev_u16", "h=hh", lambda a, b: b - a)
    define("v_mul_lo_u16 v_mad_legacy_u16", "h=hhh", lambda a, b, c=0: a * b + c)
    define("v_lshl_add_u32", "u=uuu", lambda a, n, b: (a << n % 32) + b)
    define("v_lshl_add_u64", "U=UuU", lambda a, n, b: (a << n % 8) + b)
    define("v_add_lshl_u32", "u=uuu", lambda a, b, n: a + b << n % 32)
    define("v_lshl_or_b32", "u=uuu", lambda a, n, b: a << n % 32 | b)
    define("v_and_or_b32", "u=uuu", lambda a, b, c: a & b | c)
    define("v_or3_b32", "u=uuu", lambda a, b, c: a | b | c)
    define("v_xad_u32", "u=uuu", lambda a, b, c: (a ^ b) + c)
    define("v_not_b32", "u=u", operator.invert)
    define("v_bfi_b32", "u=uuu", lambda m, a, b: m & a | ~m & b)
    define("v_alignbit_b32", "u=uuu", lambda a, b, n: (a << 32 | b) >> n % 32)
    define("v_perm_b32", "u=uuu", perm)
    define("v_bcnt_u32_b32", "u=uu", lambda a, b: a.bit_count() + b)
    define("v_cndmask_b32", "u=uum", lambda a, b, m: b if m else a)
    define("v_cvt_f32_f64", "f=d", float)
    define("v_cvt_f64_f32", "d=f", float)
    define("v_cvt_f16_f32", "e=f", float)
    define("v_cvt_f32_f16", "f=e", float)
    define("v_cvt_f16_u16", "e=h", int)
    define("v_cvt_f16_i16", "e=H", int)
    define("v_cvt_u16_f16", "h=e", lambda a: saturate(a, 16, False))
    define("v_cvt_i16_f16", "h=e", lambda a: saturate(a, 16, True))
    define("v_pack_b32_f16", "u=ee", pack_halves)
    define("v_cvt_pkrtz_f16_f32", "u=ff", functools.partial(pack_halves, mode="RZ"))
    # These round to f32 first: LLVM selects them for an fptrunc of an fma.
    define("v_fma_mixlo_f16 v_fma_mixhi_f16", "e=fff", lambda *xs: single(fma(*xs)))
    define("v_fma_mix_f32 v_fmaak_f32 v_fmamk_f32", "f=fff", fma)
    define("v_rcp_iflag_f32", "f=f", APPROXIMATE["rcp"])
    for n in range(4):
        define(f"v_cvt_f32_ubyte{n}", "f=u", lambda a, n=n: a >> 8 * n & 255)
        define(f"s_lshl{n + 1}_add_u32", "uc=uu", lambda a, b, n=n: carried((a << n + 1) + b))
    logic = {
        "and": operator.and_,
        "or": operator.or_,
        "xor": operator.xor,
        "xnor": lambda a, b: ~a ^ b,
        "andn2": lambda a, b: a & ~b,
        "orn2": lambda a, b: a | ~b,
        "nand": lambda a, b: ~(a & b),
        "nor": lambda a, b: ~(a | b),
    }
    for w, u, i in (
        (16, "h", "H"),
        (32, "u", "i"),
        (64, "U", "I"),
    ):  # also defines forms no one emits
        for name, function in logic.items():
            define(f"s_{name}_b{w}", f"{u}z={u}{u}", function)
            define(f"v_{name}_b{w}", f"{u}={u}{u}", function)
        for name, kind, t, shift in (
            ("lshl", "b", u, operator.lshift),
            ("lshr", "b", u, operator.rshift),
            ("ashr", "i", i, operator.rshift),
        ):
            define(f"s_{name}_{kind}{w}", f"{u}z={t}u", lambda a, n, f=shift, w=w: f(a, n % w))
            define(f"v_{name}rev_{kind}{w}", f"{u}=u{t}", lambda n, a, f=shift, w=w: f(a, n % w))
        define(f"s_not_b{w}", f"{u}z={u}", operator.invert)
        define(f"s_bcnt1_i32_b{w}", f"uz={u}", int.bit_count)
        define(f"s_cselect_b{w}", f"{u}={u}{u}c", lambda a, b, c: a if c else b)
        for bit in (0, 1):
            define(
                f"s_bitcmp{bit}_b{w}", f"c={u}u", lambda a, n, w=w, bit=bit: a >> n % w & 1 == bit
            )
        for kind, t in (("u", u), ("i", i)):
            for name, function in (COMPARE | {"lg": operator.ne}).items():
                define(f"v_cmp_{name}_{kind}{w}", f"m={t}{t}", function)
                define(f"s_cmp_{name}_{kind}{w}", f"c={t}{t}", function)
                define(f"s_cmpk_{name}_{kind}{w}", f"c={t}{'H' if kind == 'i' else 'h'}", function)
            define(f"v_min_{kind}{w}", f"{u}={t}{t}", min)
            define(f"v_max_{kind}{w}", f"{u}={t}{t}", max)
            define(
                f"s_bfe_{kind}{w}",
                f"{u}z={t}u",
                lambda a, f, w=w, s=kind == "i": extend(a >> f % w, f >> 16 & 127, s),
            )
    for kind, t in (("u", "t"), ("i", "T")):
        signed, two = kind == "i", kind * 2
        define(f"s_mul_hi_{kind}32 v_mul_hi_{kind}32", f"u={two}", lambda a, b: a * b >> 32)
        define(
            f"v_mul_{kind}32_{kind}24 v_mad_{kind}32_{kind}24",
            f"u={t}{t}u",
            lambda a, b, c=0: a * b + c,
        )
        define(f"v_mul_hi_{kind}32_{kind}24", f"u={t}{t}", lambda a, b: a * b >> 32)
        define(
            f"v_bfe_{kind}32",
            f"u={kind}uu",
            lambda a, at, n, s=signed: extend(a >> at % 32, n % 32, s),
        )
        define(f"s_min_{kind}32", f"uc={two}", lambda a, b: (min(a, b), a < b))
        define(f"s_max_{kind}32", f"uc={two}", lambda a, b: (max(a, b), a > b))
        for name, n in (("min", 0), ("med", 1), ("max", 2)):
            define(f"v_{name}3_{kind}32", f"u={two}{kind}", lambda *xs, n=n: sorted(xs)[n])
        for w, f in ((32, "f"), (64, "d")):
            define(f"v_cvt_f{w}_{kind}32", f"{f}={kind}", int)
            define(f"v_cvt_{kind}32_f{w}", f"u={f}", lambda a, s=signed: saturate(a, 32, s))
    for w, f, tiny, almost_one in (
        (16, "e", 2.0**-14, 1 - 2.0**-11),
        (32, "f", 2.0**-126, 1 - 2.0**-24),
        (64, "d", 2.0**-1022, 1 - 2.0**-53),
    ):
        arithmetic: dict[str, Callable[..., Any]] = {
            "add": lambda a, b: fma(a, 1.0, b),
            "sub": lambda a, b: fma(a, 1.0, -b),
            "mul": fma,
            "fma": fma,
            "subrev": lambda a, b: fma(b, 1.0, -a),
            "div_fixup": div_fixup,
            "div_fmas": fma,  # unscaled: div_scale never asks for scaling
            **dict.fromkeys(("min", "min3"), functools.partial(pick, min)),
            **dict.fromkeys(("max", "max3"), functools.partial(pick, max)),
            "med3": median,
            "frexp_mant": lambda a: math.frexp(a)[0],
            "fract": lambda a, top=almost_one: min(a - integral(a, math.floor), top),
            **APPROXIMATE,
        }
        for name, function in arithmetic.items():
            define(f"v_{name}_f{w}", f"{f}={f * 3}", function)
        for name, how in (
            ("trunc", math.trunc),
            ("floor", math.floor),
            ("ceil", math.ceil),
            ("rndne", round),
        ):
            define(f"v_{name}_f{w}", f"{f}={f}", functools.partial(integral, how=how))
        for name in [
            "lt",
            "le",
            "gt",
            "ge",
            "eq",
            "lg",
            "o",
            "u",
            "nlt",
            "nle",
            "ngt",
            "nge",
            "neq",
            "nlg",
        ]:
            define(f"v_cmp_{name}_f{w}", f"m={f}{f}", functools.partial(float_compare, name))
        define(f"v_cmp_class_f{w}", f"m={f}u", functools.partial(float_class, tiny=tiny))
        define(f"v_fmac_f{w}", f"{f}={f * 3}+", fma)
        exponent, u, i = (16, "h", "H") if w == 16 else (32, "u", "i")
        define(f"v_ldexp_f{w}", f"{f}={f}{i}", ldexp)
        define(f"v_frexp_exp_i{exponent}_f{w}", f"{u}={f}", lambda a: math.frexp(a)[1])
        define(f"v_div_scale_f{w}", f"{f}m={f * 3}", functools.partial(div_scale, w))
    return ops


OPS = table()
# A packed instruction does to each half of its operands what its scalar one does.
PACKED_OPS: dict[str, Row] = {
    f"v_pk_{name}": OPS[f"v_{name}"]
    for kind, names in {
        "f32": "add mul fma",
        "f16": "add mul fma min max",
        "u16": "add sub mul_lo min max",
        "i16": "ashrrev min max",
        "b16": "lshlrev lshrrev",
    }.items()
    for name in (f"{operation}_{kind}" for operation in names.split())
} | {"v_pk_sub_i16": OPS["v_sub_u16"], "v_pk_mad_u16": OPS["v_mad_legacy_u16"]}
