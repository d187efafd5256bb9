"""A program's rows, as objdump prints them, and what each was seen to do."""
import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple, Optional

from .machines import Machine

State = list[int]  # the registers before a row, in the machine's order
MOST_VALUES = 4  # two show that an address is no constant, and a few help the reader


class Register(NamedTuple):
    position: int  # in a state
    mask: int


class Sum(NamedTuple):
    """An address: a constant, and registers that each have a scale."""
    constant: int
    terms: tuple[tuple[Register, int], ...]

    def of(self, state: State) -> int:
        return self.constant + sum((state[position] & mask) * scale
                                   for (position, mask), scale in self.terms)


class Listed(NamedTuple):
    code: list[str]  # in hex, in objdump's groups
    words: str

    @property
    def size(self) -> int:
        return len("".join(self.code)) // 2


def disassemble(path: Path, machine: Machine) -> dict[int, Listed]:
    options = ["-M", machine.objdump_options] if machine.objdump_options else []
    listing = subprocess.run(
        [os.environ.get("OBJDUMP", "objdump"), "-dzw", *options, "--", str(path)], check=True,
        stdout=subprocess.PIPE, text=True, errors="replace", env=os.environ | {"LC_ALL": "C"})
    return {int(address, 16): Listed(code.split(), words) for address, code, words in
            re.findall(r"(?m)^ *([0-9a-f]+):\t([0-9a-f ]+)\t(.*)$", listing.stdout)}


class Row:
    def __init__(self, machine: Machine, address: int, listed: Listed, bias: int) -> None:
        self.machine = machine
        self.address = address
        self.next = address + listed.size
        # Arm's PC reads 8 ahead. In Thumb code, which is listed in halfwords, it is 4 and aligned.
        self.arm_pc = (address + 4) & ~3 if len(listed.code[0]) == 4 else address + 8
        # "je     401020 <pump+0x20>" and "ldr\tr0, [r15, #8]\t@ (11010 <pump+0x10>)"
        words = " ".join(re.split(r"\s(?:#\s|@|;|//)", listed.words)[0].split())
        target = re.search(r"([0-9a-f]+) <|0x([0-9a-f]+)(?:$|\s+[@/])", listed.words)
        self.target = int(target[1] or target[2], 16) if target else None
        self.words = words.split(" <")[0]
        if "r15" not in machine.registers:
            self.words = re.sub(r"\br15\b", "pc", self.words)
        self.is_indirect = bool(re.search(machine.indirect, self.words))
        self.loads_word = bool(re.search(machine.loads_word, self.words))
        self.is_conditional = bool(re.search(machine.conditional, self.words))
        result = re.search(machine.result, self.words)
        self.result = self.register(result[result.lastindex or 0]) if result else None
        self.indexed: Optional[Sum] = None  # on x86, where "table(,%rdi,8)" really points
        self.readings = [reading for pattern in machine.memory
                         for operand in re.finditer(pattern, self.words)
                         for reading in self.read_operand(operand.groupdict(), bias)]

        self.addresses: list[set[int]] = [set() for _ in self.readings]
        self.values: set[int] = set()
        self.variables: set[tuple[str, ...]] = set()  # that `indexed` pointed into
        self.destinations: set[tuple[Optional[int], tuple[str, ...]]] = set()

    def register(self, name: Optional[str]) -> Optional[Register]:
        whole = self.machine.halves.get(name or "", name)
        if whole not in self.machine.registers:
            return None
        return Register(self.machine.registers.index(whole), -1 if whole == name else 0xffffffff)

    def read_operand(self, parts: dict[str, Optional[str]], bias: int) -> list[Sum]:
        """A note may give the whole address, or leave out the index, which either may be."""
        offset = int(parts.get("offset") or "0", 0)
        scale = int(parts.get("scale") or 1) << int(parts.get("shift") or 0)
        base, index = self.register(parts.get("base")), self.register(parts.get("index"))
        if parts.get("base") == "rip":
            offset += self.next + bias
        elif parts.get("base") == "pc":
            offset, base = offset + self.arm_pc + bias, None
        of_base = ((base, 1),) if base else ()
        of_index = ((index, scale),) if index else ()
        whole = Sum(offset, of_base + of_index)
        if "scale" in parts and whole.terms and offset and not self.words.startswith("lea"):
            self.indexed = whole
        if not index:
            return [whole]
        return [whole, Sum(offset, of_base)] + [Sum(offset, of_index)] * (scale == 1)

    def see(self, before: State, after: Optional[State], mask: int) -> None:
        for reading, seen in zip(self.readings, self.addresses):
            if len(seen) < MOST_VALUES:
                seen.add(reading.of(before) & mask)
        if self.result and after and len(self.values) < MOST_VALUES:
            position = self.result.position
            if not self.is_conditional or after[position] != before[position]:
                self.values.add(after[position] & mask)
