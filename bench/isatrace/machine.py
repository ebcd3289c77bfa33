"""What both instruction sets share: the launch, memory, unknown values and the run loop."""

import hashlib
import math
import re
import struct
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from .arith import BF16, M32, Format, extend, mask, to_bits, to_float

Dim = tuple[int, int, int]
# One flat address space: 4 GiB windows at the bottom, then a buffer every 16 TiB.
SHARED, LOCAL, CONSTANT, CODE = (n << 32 for n in range(1, 5))
SPACING = 1 << 44
JUNK = 0xDEADBEEF  # in registers never written: compilers do read them, for bits they then drop
SCALARS = dict(
    zip(
        ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64"],
        "bBhHiIqQefd",
        strict=False,
    )
)
# name: (element bytes, element from a 64-bit hash of its place)
FILLS: dict[str, tuple[int, Callable[[int], int]]] = {
    "f16": (2, lambda h: 0x3C00 | h >> 54),
    "bf16": (2, lambda h: 0x3F80 | h >> 57),
    "f32": (4, lambda h: 0x3F800000 | h >> 41),
    "f64": (8, lambda h: 0x3FF << 52 | h >> 12),
    "i32": (4, lambda h: 1 + (h >> 60)),
    "i64": (8, lambda h: 1 + (h >> 60)),
    "zero": (1, lambda h: 0),
}


class TraceError(Exception):
    """The input is wrong, or the trace could go on only by guessing."""


class Unknown(Exception):
    """A value that is not modelled. Kept in registers and memory, raised when it is read."""


Word = int | Unknown


def known(word: Word) -> int:
    if isinstance(word, Unknown):
        raise word.with_traceback(None)
    return word


def join(words: Sequence[Word], bits: int = 32) -> Word:
    """Little-endian concatenation; unknown if any part is."""
    try:
        return sum(known(word) << bits * n for n, word in enumerate(words))
    except Unknown as unknown:
        return unknown


def split(value: Word, count: int, bits: int = 32) -> list[Word]:
    return [
        value if isinstance(value, Unknown) else value >> bits * n & mask(bits)
        for n in range(count)
    ]


def base(buffer: int) -> int:
    """256-byte aligned and just below a multiple of 2^32, so that a lost carry shows."""
    return (buffer + 1) * SPACING - 256


@dataclass(frozen=True)
class Instruction:
    text: str
    opcode: str
    kind: str | None  # the column it is counted in; None if it is not counted
    immediate: int = 0  # SASS only: from the encoding, as the text loses NaN payloads
    scoreboard: int = 7  # SASS only: the one that its result clears, or 7 for none
    awaits: int = 0  # SASS only: a mask of the scoreboards that it waits for


@dataclass(frozen=True)
class Access:
    kind: str  # load, store or atomic
    buffer: int
    offset: int
    width: int
    value: int | None  # what was read or left in memory; None if unknown


class Launch:
    """Grid, block, argument bytes and initial buffer contents. docs/tracer.md gives the syntax."""

    def __init__(
        self,
        grid: int | Sequence[int],
        block: int | Sequence[int],
        args: Sequence[str],
        buffers: Mapping[int, str | bytes],
        fill: str,
    ) -> None:
        self.grid, self.block, self.default_fill = self.dim(grid), self.dim(block), fill
        self.size = math.prod(self.grid + self.block)
        self.fills: list[str] = []
        self.args = [self.pack(arg) for arg in args]
        self.contents: Mapping[int, bytes | memoryview] = {
            n: c if isinstance(c, bytes) else self.pack(c) for n, c in buffers.items()
        }
        self.starts: list[int] = []
        if stray := set(self.contents) - set(range(len(self.fills))):
            raise TraceError(f"contents given for buffer {min(stray)}, but no ptr has that index")

    def place(self, buffers: Mapping[int, memoryview]) -> None:
        """Gives a launch that has no `ptr` real buffers, by their addresses and contents."""
        self.starts, self.contents = list(buffers), dict(enumerate(buffers.values()))
        self.fills = ["zero"] * len(buffers)

    @staticmethod
    def dim(size: int | Sequence[int]) -> Dim:
        sizes = [size] if isinstance(size, int) else list(size)
        if not 1 <= len(sizes) <= 3 or min(sizes) < 1:
            raise TraceError(f"grid and block take one to three positive sizes, not {size}")
        x, y, z = ([*sizes, 1, 1])[:3]
        return x, y, z

    def pack(self, spec: str) -> bytes:
        """Lay out fields as C would. Braces nest, and a bare number repeats the last type."""
        kind = ""
        structs = [(b"", 1)]  # The bytes and alignment of each that is open.

        def append(part: bytes, align: int) -> None:
            data, widest = structs.pop()
            part += bytes(-len(part) % align)
            structs.append((data + bytes(-len(data) % align) + part, max(widest, align)))

        for braced in spec.split(","):
            item = braced.lstrip("{").rstrip("}")
            structs += [(b"", 1)] * braced.count("{")
            kind, _, text = (
                item.partition(":") if ":" in item or item == "ptr" else (kind, "", item)
            )
            try:
                part = self.field(kind, text)
                append(part, 1 if kind == "bytes" else len(part))
                for _brace in range(braced.count("}")):
                    append(*structs.pop())
            except (LookupError, ValueError, OverflowError, struct.error):
                raise TraceError(f"cannot read {braced!r} in {spec!r}") from None
        if len(structs) > 1:
            raise TraceError(f"a brace is not closed in {spec!r}")
        data, widest = structs[0]
        return data + bytes(-len(data) % widest)

    def field(self, kind: str, text: str) -> bytes:
        if kind == "ptr" and (text or self.default_fill) in FILLS:
            self.fills.append(text or self.default_fill)
            return struct.pack("<Q", base(len(self.fills) - 1))
        if kind == "bytes":
            return bytes.fromhex(text)
        return struct.pack("<" + SCALARS[kind], float(text) if kind[0] == "f" else int(text, 0))


@dataclass
class Trace:
    """What one thread did."""

    thread: int
    path: list[Instruction] = field(default_factory=list, repr=False)
    accesses: list[Access] = field(default_factory=list)
    written: dict[tuple[int, int], int | None] = field(
        default_factory=dict
    )  # (buffer, offset): byte
    unknown: set[str] = field(default_factory=set)  # opcodes that ran but are not modelled
    cooperates: bool = False  # whether other threads could have changed what this one did
    global_steps: set[int] = field(default_factory=set, repr=False)  # those that made the accesses
    waits: int = 0  # round trips to global memory, one after the other

    @property
    def counts(self) -> Counter[str]:
        kinds = Counter(i.kind for i in self.path if i.kind)
        return Counter({**kinds, "total": kinds.total()})

    @property
    def opcodes(self) -> Counter[str]:
        return Counter(i.opcode for i in self.path if i.kind)

    @property
    def digest(self) -> str | None:
        """Hash of the bytes left in global memory, whatever the stores' order and width."""
        if None in self.written.values():
            return None
        return hashlib.sha256(repr(sorted(self.written.items())).encode()).hexdigest()[:16]


@dataclass
class Kernel:
    machine: type["Thread"]
    code: list[Instruction] = field(repr=False)
    labels: dict[str, int] = field(repr=False)
    entry: int
    params: list[tuple[int, int]]  # (offset in constant memory, size)
    registers: dict[str, int]
    abi: dict[str, int] = field(default_factory=dict)  # AMDGCN directives and hidden arguments
    # Bytes of stores and loads in SASS, vgpr and sgpr counts in AMDGCN; empty for a bare cubin.
    spills: dict[str, int] = field(default_factory=dict)


def coordinates(index: int, size: Dim) -> Dim:
    return index % size[0], index // size[0] % size[1], index // size[0] // size[1]


class Thread:
    """One thread with its own view of memory, in a warp whose lanes all agree with it."""

    KINDS: tuple[str, ...] = ("total",)
    COOPERATIVE: re.Pattern[str]  # opcodes through which other threads would have an effect

    def __init__(self, kernel: Kernel, launch: Launch, index: int) -> None:
        if not 0 <= index < launch.size:
            raise TraceError(f"thread {index} is outside the launch of {launch.size} threads")
        given, wanted = [len(arg) for arg in launch.args], [size for _, size in kernel.params]
        if given != wanted:
            raise TraceError(f"the kernel takes arguments of {wanted} bytes, not {given}")
        self.kernel, self.launch, self.trace = kernel, launch, Trace(index)
        block, self.rank = divmod(index, math.prod(launch.block))
        self.block_id, self.thread_id = (
            coordinates(block, launch.grid),
            coordinates(self.rank, launch.block),
        )
        self.pc, self.done = kernel.entry, False
        self.regs: dict[str, Word] = {}
        self.memory: dict[int, Word] = {}
        for (offset, _), arg in zip(
            kernel.params, launch.args, strict=False
        ):  # wide loads also read the padding
            self.memory.update(enumerate(arg + bytes(16), CONSTANT + offset))
        self.start()

    def start(self) -> None:
        """Set registers and constant memory as a launch does."""
        raise NotImplementedError

    def step(self, instruction: Instruction) -> None:
        raise NotImplementedError

    def waits(self) -> int:
        raise NotImplementedError

    def run(self, limit: int) -> Trace:
        while not self.done:
            if not 0 <= self.pc < len(self.kernel.code):
                raise TraceError(f"thread {self.trace.thread} left the code")
            instruction = self.kernel.code[self.pc]
            self.pc += 1
            self.trace.path.append(instruction)
            try:
                if len(self.trace.path) > limit:
                    raise TraceError(f"step limit of {limit} reached")
                self.step(instruction)
            except (Unknown, TraceError) as error:
                why = (
                    f"depends on {error}, which is not modelled"
                    if isinstance(error, Unknown)
                    else error
                )
                raise TraceError(
                    f"thread {self.trace.thread} at `{instruction.text}`: {why}"
                ) from None
        self.trace.cooperates |= any(map(self.COOPERATIVE.match, self.trace.opcodes))
        self.trace.waits = self.waits()
        return self.trace

    def words(self, names: Sequence[str]) -> list[Word]:
        return [self.regs.get(name, JUNK) for name in names]

    def get(self, names: Sequence[str]) -> int:
        return known(join(self.words(names)))

    def put(self, names: Sequence[str], value: Word) -> None:
        self.regs.update(zip(names, split(value, len(names)), strict=False))

    def unmodelled(self, what: str) -> Unknown:
        self.trace.unknown.add(what)
        return Unknown(what)

    def poke(self, address: int, width: int, value: Word) -> None:
        self.memory.update(enumerate(split(value, width, 8), address))

    def locate(self, address: int) -> tuple[int, int]:
        """(buffer, offset), with buffer -1 for shared, local and constant memory."""
        buffer = (address + SPACING // 2) // SPACING - 1
        if SHARED <= address < CODE:
            return -1, address & M32
        for placed, start in enumerate(self.launch.starts):
            if 0 <= address - start < len(self.launch.contents[placed]):
                return placed, address - start
        if self.launch.starts or not 0 <= buffer < len(self.launch.fills):
            raise TraceError(f"address {address:#x} is in no buffer")
        return buffer, address - base(buffer)

    def byte(self, address: int) -> Word:
        if address in self.memory:
            return self.memory[address]
        if CONSTANT <= address < CODE:
            return Unknown(f"constant memory at {address - CONSTANT:#x}")
        buffer, offset = self.locate(address)
        if 0 <= offset < len(contents := self.launch.contents.get(buffer, b"")):
            return contents[offset]
        size, element = FILLS[
            self.launch.fills[buffer] if buffer >= 0 else self.launch.default_fill
        ]
        digest = hashlib.blake2s(b"%d" % (address // size), digest_size=8).digest()
        return element(int.from_bytes(digest, "little")) >> address % size * 8 & 255

    def record(self, kind: str, address: int, data: list[Word]) -> None:
        buffer, offset = self.locate(address)
        if buffer >= 0:
            value, *each = (None if isinstance(w, Unknown) else w for w in (join(data, 8), *data))
            self.trace.accesses.append(Access(kind, buffer, offset, len(data), value))
            self.trace.global_steps.add(len(self.trace.path) - 1)
            if kind != "load":
                self.trace.written.update(((buffer, at), b) for at, b in enumerate(each, offset))

    def load(self, names: Sequence[str], address: int, width: int, signed: bool = False) -> None:
        data = [self.byte(address + n) for n in range(width)]
        self.record("load", address, data)
        for n, name in enumerate(names):
            word = join(data[4 * n : 4 * n + 4], 8)
            self.put(
                [name],
                word if isinstance(word, Unknown) else extend(word, min(32, 8 * width), signed),
            )

    def store(self, words: Sequence[Word], address: int, width: int, kind: str = "store") -> None:
        data = [byte for word in words for byte in split(word, 4, 8)][:width]
        self.record(kind, address, data)
        self.memory.update(enumerate(data, address))

    def atomic(self, op: str, address: int, width: int, value: Word, expected: Word = 0) -> Word:
        """Apply one of ATOMICS and return the old value."""
        old = join([self.byte(address + n) for n in range(width)], 8)
        try:
            new: Word = ATOMICS[op](known(old), known(value), known(expected), 8 * width)
        except Unknown as unknown:
            new = unknown
        self.store(split(new, width // 4), address, width, "atomic")
        return old


def add_halves(a: int, b: int, form: Format) -> int:
    return sum(to_bits(to_float(a >> n, form) + to_float(b >> n, form), form) << n for n in (0, 16))


# (old, operand, expected, bits) -> new
ATOMICS: dict[str, Callable[[int, int, int, int], int]] = {
    "add": lambda a, b, c, n: a + b,
    "sub": lambda a, b, c, n: a - b,
    "swap": lambda a, b, c, n: b,
    "and": lambda a, b, c, n: a & b,
    "or": lambda a, b, c, n: a | b,
    "xor": lambda a, b, c, n: a ^ b,
    "umin": lambda a, b, c, n: min(a, b),
    "smin": lambda a, b, c, n: min(extend(a, n), extend(b, n)),
    "umax": lambda a, b, c, n: max(a, b),
    "smax": lambda a, b, c, n: max(extend(a, n), extend(b, n)),
    "cmpswap": lambda a, b, c, n: b if a == c else a,
    "fadd": lambda a, b, c, n: to_bits(to_float(a, n) + to_float(b, n), n),
    "pk_add_f16": lambda a, b, c, n: add_halves(a, b, 16),
    "pk_add_bf16": lambda a, b, c, n: add_halves(a, b, BF16),
}
