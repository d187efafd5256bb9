"""The little that a trace needs of an ELF file. It is read here, so that none of it is xanno's."""
import re
import struct
from pathlib import Path
from typing import NamedTuple, Optional

ET_EXEC, ET_DYN = 2, 3
EM_PPC64, EM_ARM = 21, 40
SHT_SYMTAB, SHT_NOBITS, SHT_DYNSYM = 2, 8, 11
SHF_WRITE, SHF_ALLOC, SHF_EXECINSTR = 1, 2, 4
STT_NOTYPE, STT_OBJECT, STT_FUNC, STT_GNU_IFUNC = 0, 1, 2, 10
TEXT = re.compile(rb"(?<![^\0])[ -~\n\t]{4,}\0")


class Section(NamedTuple):
    name: str
    type: int
    flags: int
    address: int
    size: int
    link: int
    data: bytes


class Symbol(NamedTuple):
    name: str  # without a version
    type: int
    is_defined: bool
    size: int
    addresses: tuple[int, ...]  # its value, and then each other address at which it is entered


def string_at(table: bytes, offset: int) -> str:
    return table[offset:table.index(b"\0", offset)].decode("utf-8", "replace")


class Elf:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        if not data.startswith(b"\x7fELF"):
            raise ValueError(f"{path} is no ELF file")
        self.bits = 32 * data[4]
        self.order = "<" if data[5] == 1 else ">"
        word = "Q" if self.bits == 64 else "I"
        header = struct.unpack_from(f"{self.order}HHI3{word}I6H", data, 16)
        self.type: int = header[0]
        self.machine: int = header[1]
        self.entry: int = header[3]
        start, (size, count, names) = header[5], header[10:]
        if not count:
            raise ValueError(f"{path} has no section headers")
        headers = [struct.unpack_from(f"{self.order}II4{word}I", data, start + i * size)
                   for i in range(count)]
        self.sections = [
            Section(string_at(data, headers[names][4] + name), kind, flags, address, size, link,
                    b"" if kind == SHT_NOBITS else data[offset:offset + size])
            for name, kind, flags, address, offset, size, link in headers]
        self.loaded = [section for section in self.sections if section.flags & SHF_ALLOC]
        self.symbols = [symbol for table in self.sections if table.type in (SHT_SYMTAB, SHT_DYNSYM)
                        for symbol in self.read_symbols(table)]

    def section(self, name: str) -> Optional[Section]:
        return next((section for section in self.sections if section.name == name), None)

    def read_symbols(self, table: Section) -> list[Symbol]:
        symbols = []
        layout = self.order + ("IBBHQQ" if self.bits == 64 else "IIIBBH")
        for fields in struct.iter_unpack(layout, table.data):
            name, info, other, index, value, size = \
                fields if self.bits == 64 else (fields[0], *fields[3:], *fields[1:3])
            text, kind = string_at(self.sections[table.link].data, name).split("@")[0], info & 15
            # "$t" marks Thumb code, and a name with a blank would be two words of a trace.
            if re.fullmatch(r"[^\s$]\S*", text) and \
                    kind in (STT_NOTYPE, STT_OBJECT, STT_FUNC, STT_GNU_IFUNC):
                is_code = kind in (STT_FUNC, STT_GNU_IFUNC)
                entries = self.other_entries(value, other, index) if is_code else ()
                symbols.append(Symbol(text, kind, index != 0, size, (value, *entries)))
        return symbols

    def other_entries(self, value: int, other: int, index: int) -> tuple[int, ...]:
        """Thumb code without its low bit; on ppc64, a descriptor's code or the local entry."""
        if self.machine == EM_ARM:
            return (value & ~1,)
        if self.machine != EM_PPC64 or index >= len(self.sections):
            return ()
        section = self.sections[index]
        if section.name == ".opd":
            return struct.unpack_from(self.order + "Q", section.data, value - section.address)
        return (value + (1 << (other >> 5)),) if other >> 5 > 1 else ()

    def starts_string(self, address: int) -> bool:
        """Whether four or more letters and a NUL stand there, after another NUL, in constants."""
        return any(TEXT.match(section.data, address - section.address) for section in self.loaded
                   if not section.flags & (SHF_WRITE | SHF_EXECINSTR)
                   and 0 <= address - section.address < section.size)
