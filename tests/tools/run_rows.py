#!/usr/bin/env python3
"""Runs single instructions under qemu-user, and holds xanno's tables against what they did.

usage: objdump -d FILE | build/tests/tools/effects | run_rows.py MACHINE

A few rows of each mnemonic are stepped through qemu's gdb stub, from several sets of registers.
A register that changes must be one that the table calls written, and a result that the table
computes must be the one that the processor got.
"""
import os
import re
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

Registers = dict[int, int]  # by xanno's number

CODE = 0x800_0000
DATA_SIZE = 0x100_0000
ROW_SPACE = 32
SHAPES_OF_A_MNEMONIC = 5
SIGTRAP = b"05"

# xanno's numbers. Its general registers count from 1.
FLAGS, LINK, COUNTER = 33, 34, 35
ALL_REGISTERS = 2**64 - 1

X86_NAMES = {FLAGS: "[er]flags"} | dict(enumerate(
    [f"[er]?{letter}[xlh]" for letter in "acdb"] +
    [f"[er]?{name}l?" for name in ("sp", "bp", "si", "di")] +
    [f"r{number}[bwd]?" for number in range(8, 16)], 1))

# These would ask the host for something, so they are never run.
SYSTEM_CALLS = {"syscall", "sysenter", "int", "svc", "sc", "scv", "callsys", "bkpt", "hlt"}


@dataclass(frozen=True)
class Machine:
    qemu: str
    elf_machine: int
    size: int  # of a register, in bytes
    order: Literal["little", "big"]
    general: tuple[int, ...]  # for each word of the stub's answer, xanno's register or 0
    elf_flags: int = 0
    flags_at: int = 0  # the offset of 32 bits with the flags, from the PC's
    flag_states: tuple[int, ...] = (0, 0, 0, 0)
    follows_flags: bool = True
    others: tuple[tuple[int, int], ...] = ()  # xanno's register, and its offset from the PC's


def numbered(first: int, last: int) -> tuple[int, ...]:
    return tuple(range(first + 1, last + 2))


def powerpc(qemu: str, size: int, order: Literal["little", "big"]) -> Machine:
    others = ((LINK, 2 * size + 4), (COUNTER, 3 * size + 4))
    return Machine(qemu, 20 + size // 8, size, order, numbered(0, 31), size // 8 * 2, 2 * size,
                   (0, 0xFFFFFFFF, 0xAAAAAAAA, 0x55555555), False, others)


X86_FLAGS = (0, 0x8C5, 0x80, 0x41)
ARM_FLAGS = (0, 0xF << 28, 0x8 << 28, 0x2 << 28)
MACHINES = {
    "x86_64": Machine("x86_64", 62, 8, "little", (1, 4, 2, 3, 7, 8, 6, 5) + numbered(8, 15), 0, 8,
                      X86_FLAGS),
    "i386": Machine("i386", 3, 4, "little", numbered(0, 7), 0, 4, X86_FLAGS),
    "arm64": Machine("aarch64", 183, 8, "little", numbered(0, 31), 0, 8, ARM_FLAGS),
    "arm": Machine("arm", 40, 4, "little", numbered(0, 14), 0x5000000, 4, ARM_FLAGS, False),
    "s390": Machine("s390x", 22, 8, "big", (0, 0) + numbered(0, 15), 0, -8,
                    (0, 0x3000, 0x1000, 0x2000)),
    "alpha": Machine("alpha", 0x9026, 8, "little", numbered(0, 30)),
    "powerpc": powerpc("ppc -cpu g4", 4, "big"),
    "ppc64le": powerpc("ppc64le -cpu power10", 8, "little"),
    "mips": Machine("mips", 8, 4, "big", (0,) + numbered(1, 31), 0x70001000),
    # xanno numbers t0 to t3 as the 32-bit ABI does, and puts a4 to a7 after them.
    "mips64el": Machine("mips64el", 8, 8, "little", (0,) + numbered(1, 7) + numbered(12, 15) +
                        numbered(8, 11) + numbered(16, 31), 0x80000000),
    "loongarch": Machine("loongarch64", 258, 8, "little", (0,) + numbered(1, 31), 0x43),
}


@dataclass(frozen=True)
class Row:
    column: str
    mnemonic: str
    operands: str
    written: int
    sum: tuple[int, ...]  # the fields that tests/tools/effects.c prints, or none

    def code(self, machine: Machine) -> bytes:
        return b"".join(int(group, 16).to_bytes(len(group) // 2, machine.order)
                        for group in self.column.split())

    def __str__(self) -> str:
        return f"{self.mnemonic} {self.operands}"


def choose_rows() -> dict[str, list[Row]]:
    """For each mnemonic, rows of different shapes that name as many registers as can be."""
    shapes: dict[str, dict[str, tuple[int, Row]]] = defaultdict(dict)
    seen = set()
    for line in sys.stdin:
        words, numbers = line.rsplit("\t", 1)
        column, mnemonic, operands = words.split("\t", 2)
        operands = re.sub(r"[0-9a-f]+ <.*", "", operands) if "<" in operands else operands
        if (mnemonic, operands) in seen:
            continue
        seen.add((mnemonic, operands))
        written, *rest = map(int, numbers.split())
        shape = re.sub(r"-?\b(0x[0-9a-f]+|\d+)\b", "#", operands)
        shape = f"{len(column)} " + re.sub(r"[a-z]\w+", "r", shape)
        variety = len(set(re.findall(r"[a-z]\w+", operands)))
        if variety > shapes[mnemonic].get(shape, (-1,))[0]:
            shapes[mnemonic][shape] = variety, Row(column, mnemonic, operands, written, tuple(rest))
    return {mnemonic: [row for _, row in found.values()] for mnemonic, found in shapes.items()}


def write_program(path: str, machine: Machine, rows: list[Row]) -> None:
    """An ELF file with the rows in it, and with data to read and write on both sides of them."""
    code = b"".join(row.code(machine).ljust(ROW_SPACE, b"\0") for row in rows).ljust(2**20, b"\0")
    order, word = "<" if machine.order == "little" else ">", "Q" if machine.size == 8 else "I"
    header_size, segment_size = (64, 56) if machine.size == 8 else (52, 32)
    file = b"\x7fELF" + bytes([machine.size // 4, 1 + (machine.order == "big"), 1]) + bytes(9)
    file += struct.pack(f"{order}HHI3{word}I6H", 2, machine.elf_machine, 1, CODE, header_size, 0,
                        machine.elf_flags, header_size, segment_size, 3, 0, 0, 0)
    data = b"\1" * DATA_SIZE
    for offset, address, size, access in ((0x10000, 0x10000, DATA_SIZE, 6),
                                          (0x10000 + DATA_SIZE, CODE, len(code), 5),
                                          (0x10000, CODE + len(code), DATA_SIZE, 6)):
        place = (offset, address, address, size, size)
        file += (struct.pack(f"{order}II6Q", 1, access, *place, 0x10000) if machine.size == 8 else
                 struct.pack(f"{order}8I", 1, *place, access, 0x10000))
    with open(path, "wb") as out:
        out.write(file.ljust(0x10000, b"\0") + data + code)
    os.chmod(path, 0o700)


class Stub:
    """The client's side of gdb's remote protocol."""

    def __init__(self, path: str) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(60)
        for _ in range(3000):
            if not self.socket.connect_ex(path):
                return
            time.sleep(0.01)
        sys.exit("qemu did not start")

    def ask(self, request: bytes) -> bytes:
        self.socket.sendall(b"+$%s#%02x" % (request, sum(request) % 256))
        answer = b""
        while answer[-3:-2] != b"#":
            answer += self.socket.recv(65536) or sys.exit("qemu has ended")
        return answer[answer.index(b"$") + 1:-3]


class Processor:
    def __init__(self, machine: Machine, stub: Stub) -> None:
        self.machine, self.stub = machine, stub
        stub.ask(b"qXfer:features:read:target.xml:0,800")  # the stub expects this first
        self.first = bytes.fromhex(stub.ask(b"g").decode())
        self.pc_at = self.first.rindex(CODE.to_bytes(machine.size, machine.order))
        self.places = {reg: i * machine.size for i, reg in enumerate(machine.general) if reg}
        self.places |= {reg: self.pc_at + offset for reg, offset in machine.others}

    def start_values(self, state: int) -> Registers:
        """Two sets of pointers for the rows that use memory, and two with zeros and signs."""
        if state < 2:
            values = {reg: 0x100000 + (reg if state else 40 - reg) * 0x1240 for reg in self.places}
            # s390's string instructions take the last character from r0.
            return values | {1: 1} if state and self.machine.qemu == "s390x" else values
        return {reg: (reg + state) % 2 * -(reg * 0x1234567 | 1) % 256**self.machine.size
                for reg in self.places}

    def step(self, address: int, row: Row, state: int) -> tuple[Registers, Registers] | None:
        """The registers before and after the row, or None if it raised a signal."""
        machine, block = self.machine, bytearray(self.first)
        before = self.start_values(state)
        for reg, at in self.places.items():
            block[at:at + machine.size] = before[reg].to_bytes(machine.size, machine.order)
        flags = slice(self.pc_at + machine.flags_at, self.pc_at + machine.flags_at + 4)
        all_flags = machine.flag_states[1]
        if all_flags:
            others = int.from_bytes(block[flags], machine.order) & ~all_flags
            block[flags] = (others | machine.flag_states[state]).to_bytes(4, machine.order)
        self.stub.ask(b"G" + block.hex().encode())
        is_thumb = machine.qemu == "arm" and len(row.column.split()[0]) == 4
        if self.stub.ask(b"s%x" % (address | is_thumb))[1:3] != SIGTRAP:
            return None
        if machine.qemu.startswith("mips"):
            self.stub.ask(b"s")  # a delay slot, or a nop
        block = bytearray.fromhex(self.stub.ask(b"g").decode())
        after = {reg: int.from_bytes(block[at:at + machine.size], machine.order)
                 for reg, at in self.places.items()}
        if all_flags and machine.follows_flags:
            before[FLAGS] = machine.flag_states[state]
            after[FLAGS] = int.from_bytes(block[flags], machine.order) & all_flags
        return before, after


def sum_is_right(row: Row, size: int, before: Registers, after: Registers) -> bool:
    result, base, index, addend, shift, index_size, is_signed, is_narrow, displacement = row.sum
    part = before.get(index, 0)
    if index_size:
        low_bytes = part.to_bytes(8, "little")[:index_size]
        part = int.from_bytes(low_bytes, "little", signed=bool(is_signed))
    wanted = before.get(base, 0) + (part << shift) + displacement + before.get(addend, 0)
    return (wanted - after[result]) % (1 << (32 if is_narrow else 8 * size)) == 0


def find_faults(processor: Processor, address: int, row: Row) -> set[str] | None:
    """None if the row cannot be run."""
    steps = [step for state in range(4) if (step := processor.step(address, row, state))]
    faults = set()
    for before, after in steps:
        faults |= {f"also writes register {reg - 1}" for reg in before
                   if before[reg] != after[reg] and not row.written >> reg & 1}
        if row.sum and not sum_is_right(row, processor.machine.size, before, after):
            faults.add("has another result")
    return faults if steps else None


def zydis_faults(machine: Machine, row: Row) -> set[str] | None:
    """For the rows of x86 that qemu lacks, such as AVX-512's. None if Zydis lacks them too."""
    if machine.qemu not in ("x86_64", "i386"):
        return None
    info = subprocess.run(["ZydisInfo", f"-{8 * machine.size}", row.code(machine).hex()],
                          capture_output=True, text=True, check=False)
    if info.returncode:
        return None
    # " 2   REGISTER   HIDDEN   W   NONE   64   64   1   INT   rflags"
    names = re.findall(r"^ *\d+ +REGISTER +\w+ +[RC]*W .* (\w+)$", info.stdout, re.MULTILINE)
    return {f"also writes {name}" for name in names for reg, pattern in X86_NAMES.items()
            if re.fullmatch(pattern, name) and not row.written >> reg & 1}


def check(processor: Processor, mnemonics: dict[str, list[Row]], rows: list[Row]) -> bool:
    addresses = {row: CODE + i * ROW_SPACE for i, row in enumerate(rows)}
    groups: dict[str, list[str]] = {"checked": [], "unchecked": [], "losing every value": []}
    is_right = True
    for mnemonic, found in sorted(mnemonics.items()):
        known = [row for row in found if row.written != ALL_REGISTERS]
        run_count = 0
        for row in known if mnemonic not in SYSTEM_CALLS else []:
            faults = find_faults(processor, addresses[row], row)
            if faults is None:
                faults = zydis_faults(processor.machine, row)
            for fault in sorted(faults or []):
                print(f"wrong: {row} {fault}")
                is_right = False
            run_count += faults is not None
            if run_count == SHAPES_OF_A_MNEMONIC:
                break
        group = "checked" if run_count else "unchecked" if known else "losing every value"
        groups[group].append(mnemonic)
    for name, members in groups.items():
        print(f"{name}: {len(members)}", *(members if name != "checked" else []))
    return is_right and bool(groups["checked"])


def main() -> int:
    machine, mnemonics = MACHINES[sys.argv[1]], choose_rows()
    rows = [row for found in mnemonics.values() for row in found]
    with tempfile.TemporaryDirectory() as folder:
        write_program(f"{folder}/rows", machine, rows)
        command = f"qemu-{machine.qemu}".split() + ["-g", f"{folder}/stub", f"{folder}/rows"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as qemu:
            try:
                return not check(Processor(machine, Stub(f"{folder}/stub")), mnemonics, rows)
            finally:
                qemu.kill()


if __name__ == "__main__":
    sys.exit(main())
