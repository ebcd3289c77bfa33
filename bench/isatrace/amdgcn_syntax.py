"""The operands and modifiers of one gfx942 instruction, as LLVM prints them."""

import functools
import re
from typing import NamedTuple

EXEC, VCC = ("exec_lo", "exec_hi"), ("vcc_lo", "vcc_hi")
# These leave one half of the destination as it was. Other 16-bit instructions clear the upper one.
KEEPS_A_HALF = re.compile(r"v_(fma|div_fixup|min3|max3|med3|fma_mixlo|fma_mixhi)_f16")


class Decoded(NamedTuple):
    name: str
    operands: list[str]
    mods: dict[str, str]


def flags(mods: dict[str, str], name: str, default: int = 0) -> list[int]:
    """A modifier such as op_sel:[1,0], with an entry for each source and for the destination."""
    return [*map(int, mods.get(name, "")[1::2]), *[default] * 4][:4]


def as_sdwa(name: str, mods: dict[str, str]) -> dict[str, str]:
    """Says as SDWA would which halves an unpacked instruction reads and writes."""
    mixed, keeps = name.startswith("v_fma_mix"), KEEPS_A_HALF.fullmatch(name)
    if not (mixed or keeps or name == "v_pack_b32_f16"):
        return mods
    *upper, high_result = flags(mods, "op_sel")
    is_half = flags(mods, "op_sel_hi") if mixed else [1, 1, 1]
    fields = {f"src{n}_sel": f"WORD_{upper[n]}" for n in range(3) if is_half[n]}
    if keeps:
        half = high_result or int("mixhi" in name)
        fields |= {"dst_sel": f"WORD_{half}", "dst_unused": "UNUSED_PRESERVE"}
    return fields | {key: mods[key] for key in mods.keys() - {"op_sel", "op_sel_hi"}}


@functools.cache
def decode(text: str) -> Decoded:
    opcode, _, rest = text.partition(" ")
    *operands, last = rest.split(", ")
    last, *mods = last.split() or [""]
    pairs = (mod.partition(":") for mod in mods)
    name = re.sub("_(e32|e64|sdwa)$", "", opcode)
    return Decoded(name, [*operands, last], as_sdwa(name, {k: v for k, _, v in pairs}))


@functools.cache
def registers(operand: str) -> tuple[str, ...]:
    """The 32-bit registers an operand names; none for anything else."""
    if match := re.fullmatch(r"([sva])\[(\d+):(\d+)]", operand):
        return tuple(f"{match[1]}{n}" for n in range(int(match[2]), int(match[3]) + 1))
    single = re.fullmatch(r"[sva]\d+|m0|scc|(vcc|exec)_(lo|hi)", operand)
    return (operand,) if single else {"exec": EXEC, "vcc": VCC}.get(operand, ())
