"""Where a program and what it imports will lie under qemu, and the names of those addresses."""
import bisect
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Optional

from .elf import ET_DYN, ET_EXEC, SHF_EXECINSTR, STT_FUNC, STT_GNU_IFUNC, Elf, Symbol

MARGIN = 0x10000  # a global pointer may lie this far outside all sections


class Layout:
    def __init__(self, path: Path, elf: Elf, qemu: list[str], sysroot: Path) -> None:
        self.bias = 0
        imports: list[tuple[Symbol, int]] = []
        if elf.section(".interp"):
            imports = self.ask_loader(path, elf, qemu, sysroot)
        elif elf.type != ET_EXEC:
            raise ValueError(f"{path} has neither a fixed address nor a loader; link it -no-pie")
        self.start = min(section.address for section in elf.loaded) - MARGIN
        self.end = max(section.address + section.size for section in elf.loaded) + MARGIN

        own = [symbol for symbol in elf.symbols if symbol.is_defined]
        placed = [(symbol, self.bias) for symbol in own] + imports
        # An ifunc's symbol has its resolver's address. Its own is not known until that has run.
        ifuncs = {symbol.name for symbol, _ in placed if symbol.type == STT_GNU_IFUNC}
        self.known = {symbol.name for symbol, _ in placed} - ifuncs
        names: dict[int, set[str]] = defaultdict(set)
        for symbol, bias in placed:
            for address in symbol.addresses if symbol.name in self.known else ():
                names[address + bias].add(symbol.name)
        self.names = {address: tuple(sorted(found)) for address, found in names.items()}
        self.sized = sorted((min(symbol.addresses) + self.bias, symbol.size)
                            for symbol in own if symbol.size)
        self.ifuncs = [symbol for symbol in own if symbol.type == STT_GNU_IFUNC]

        # qemu logs only the program's code, and the first row of each function that it imports.
        self.ranges = [f"{section.address + self.bias:#x}+{section.size:#x}"
                       for section in elf.loaded if section.flags & SHF_EXECINSTR and section.size]
        self.ranges += [f"{address + bias:#x}+1" for symbol, bias in imports
                        if symbol.type == STT_FUNC for address in symbol.addresses]

    def ask_loader(self, path: Path, elf: Elf, qemu: list[str],
                   sysroot: Path) -> list[tuple[Symbol, int]]:
        """Sets the bias, and returns each import with its library's. The program does not run."""
        report = subprocess.run(
            [*qemu, "-E", "LD_TRACE_LOADED_OBJECTS=1", "-E", "LD_SHOW_AUXV=1", str(path)],
            check=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True).stdout
        entry = re.search(r"AT_ENTRY: *(0x\w+)", report)
        if not entry:
            raise ValueError(f"the loader of {path} does not say where it lies; it must be glibc's")
        self.bias = int(entry[1], 16) - elf.entry if elf.type == ET_DYN else 0
        wanted = {symbol.name for symbol in elf.symbols if not symbol.is_defined}
        imports = []
        for name, base in re.findall(r"(/\S+) \((0x\w+)\)", report):
            inside = sysroot / name[1:]
            imports += [(symbol, int(base, 16))
                        for symbol in Elf(inside if inside.exists() else Path(name)).symbols
                        if symbol.is_defined and symbol.name in wanted]
        return imports

    def resolve(self, row: int, answer: int) -> None:
        """If this row is a resolver's return, its ifunc's names go to the code that it chose."""
        for symbol in self.ifuncs:
            if 0 <= row - min(symbol.addresses) < symbol.size and answer in self.names:
                self.known.add(symbol.name)
                # Thumb code and ppc64's local entries give a function several addresses.
                chosen = self.names[answer]
                for address in [key for key, names in self.names.items() if names == chosen]:
                    self.names[address] = tuple(sorted({symbol.name, *chosen}))

    def in_file(self, address: Optional[int]) -> Optional[int]:
        """The file's own address for one of the process, if it has any."""
        if address is None or not self.start <= address - self.bias < self.end:
            return None
        return address - self.bias if address >= self.bias else None

    def names_around(self, address: int) -> tuple[str, ...]:
        """The names of the function or variable that holds an address of the process."""
        after = bisect.bisect(self.sized, (address + 1, 0))
        start, size = self.sized[after - 1] if after else (0, 0)
        return self.names.get(start, ()) if address < start + size else ()
