"""
For each machine, how qemu logs its registers and how objdump spells its operands. Nothing here
says what an instruction computes: that is left to the emulator.
"""
from dataclasses import dataclass, field, replace
from typing import Optional


@dataclass(frozen=True)
class Machine:
    qemu: str  # as in "qemu-aarch64"
    triplet: str  # Debian keeps its libraries under /usr/TRIPLET

    # The log. Each state opens with `opening`, and `values` finds each of `registers` in turn.
    opening: str
    values: str
    registers: list[str]
    stack: str
    answer: str  # where a function leaves its result
    links: list[str]  # what a branch may write

    # These are searched for in a row's words, such as "ldr x0, [x1, #8]".
    memory: list[str]  # with the groups base, offset, index, and scale or shift
    result: str  # the register that the row writes, if it writes any
    loads_word: str  # the result is the whole word at the address
    indirect: str  # a branch through a register or memory, and a return
    conditional: str = "^$"  # it may leave its result as it was

    halves: dict[str, str] = field(default_factory=dict)  # "eax" is the low half of "rax"
    objdump_options: str = ""
    has_delay_slot: bool = False


def numbered(prefix: str, count: int, first: int = 0) -> list[str]:
    return [f"{prefix}{number}" for number in range(first, count)]


X86_NAMES = ["ax", "bx", "cx", "dx", "si", "di", "bp", "sp"]

X86_64 = Machine(
    "x86_64", "x86_64-linux-gnu", "RAX=", r"\bR(?:[A-D]X|[SD]I|[BSI]P|\d+) ?=(\w+)",
    [f"r{name}" for name in X86_NAMES] + numbered("r", 16, 8) + ["pc"], "rsp", "rax", ["rsp"],
    memory=[r"^(?!.*(?:nop|%[fg]s:)).*?[ ,*:](?P<offset>-?0x\w+)?"
            r"\((?:%(?P<base>\w+))?(?:,%(?P<index>\w+),(?P<scale>\d))?\)",
            r"[ ,*](?P<offset>0x\w+)(?:,|$)"],
    result=r"^(?!cmp|test|push|bt).*[ ,]%(\w+)$", loads_word=r"^mov [^$%].*,%r\w+(?<![dwb])$",
    indirect=r"\b(?:call|jmp) \*|\bret", conditional="^cmov",
    halves={f"e{name}": f"r{name}" for name in X86_NAMES} |
    {f"{name}d": name for name in numbered("r", 16, 8)})

I386 = replace(
    X86_64, qemu="i386", triplet="i686-linux-gnu", opening="EAX=",
    values=r"\bE(?:[A-D]X|[SD]I|[BSI]P)=(\w+)",
    registers=[f"e{name}" for name in X86_NAMES] + ["pc"], stack="esp", answer="eax",
    links=["esp"], loads_word=r"^mov [^$%].*,%e\w+$", halves={})

ARM_MEMORY = [r"\[(?P<base>\w+)(?:, #(?P<offset>-?\w+)|"
              r", (?P<index>\w+)(?:, \w+(?: #(?P<shift>\d+))?)?)?\]"]

ARM64 = Machine(
    "aarch64", "aarch64-linux-gnu", " PC=", r"\b(?:PC|X\d\d|SP)=(\w+)",
    ["pc", *numbered("x", 31), "sp"], "sp", "x0", ["x30"],
    memory=ARM_MEMORY, result=r"^(?!st|cmp|tst|[ct]bn?z|b)\S+ (\w+)", loads_word=r"^ldr x",
    indirect=r"^(?:bl?r|ret)", halves=dict(zip(numbered("w", 31), numbered("x", 31))))

ARM = Machine(
    "arm", "arm-linux-gnueabihf", "R00=", r"\bR\d\d=(\w+)",
    [*numbered("r", 15), "pc"], "r13", "r0", ["r12", "r14"],
    memory=ARM_MEMORY, result=r"^(?!st|cm[pn]|tst|teq|cbn?z|bl?x)\S+ (\w+)",
    loads_word=r"^ldr(?:\.w)? ", indirect=r"^(?:bl?x\S* (?:r|pc|lr)|tb[bh])|^\S+ pc\b|pc\}",
    conditional=r"^\w{3,}(?:eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)\b(?<!movs)",
    objdump_options="reg-names-raw")

S390 = Machine(
    "s390x", "s390x-linux-gnu", "PSW=", r"\b(?:addr |R\d\d=)(\w+)",
    ["pc", *numbered("r", 16)], "r15", "r2", ["r0", "r1", "r14"],
    memory=[r"(?P<offset>-?\d+)\((?:\d+,|%v\d+,|%(?P<index>r\d+),)?%(?P<base>r[1-9]\d?)\)"],
    result=r"^(?!st|c|b|tm)\S+ %(\w+)", loads_word=r"^(?:lg|ltg|lgrl) ",
    indirect=r"^b\w* (?:.*,)?(?:%r\d+|\S+\))$", conditional="^loc")

ALPHA = Machine(
    "alpha", "alpha-linux-gnu", "PC      ", r"\b(?:PC|[vtsa]\d+|[fgs]p|ra|at) +(\w{16})",
    ["pc", "v0", *numbered("t", 8), *numbered("s", 6), "fp", *numbered("a", 6),
     *numbered("t", 12, 8), "ra", "t12", "at", "gp", "sp"], "sp", "v0", ["ra", "t9", "at"],
    memory=[r"^(?!ldah)\S+ \S+,(?P<offset>-?\d+)\((?P<base>\w+)\)"],
    result=r"^ld\w+ (\w+)|^(?!st|f?b|j)\S+ .*,([a-z]\w+)$", loads_word="^ldq ",
    indirect="^(?:jmp|jsr|ret)", conditional="^cmov")

POWERPC = Machine(
    "ppc", "powerpc-linux-gnu", "NIP ",
    r"(?m)(?:^NIP |(?<=^GPR\d\d) |(?<=\w{16}) (?=\w{16}))(\w+)",
    ["pc", *numbered("r", 32)], "r1", "r3", [],
    memory=[r"(?P<offset>-?\d+)\((?P<base>r\d+)\)",
            r"^(?:l|st)\w+x\.? \w+,(?:0|(?P<index>r\d+)),(?P<base>r\d+)"],
    result=r"^(?!st|cmp|mt|t[wd])\S+ (\w+)", loads_word="^lwz ", indirect=r"^b\w*(?:ctr|lr)")

PPC64 = replace(POWERPC, qemu="ppc64", triplet="powerpc64-linux-gnu", loads_word="^ld ")
PPC64LE = replace(PPC64, qemu="ppc64le", triplet="powerpc64le-linux-gnu")

MIPS = Machine(
    "mips", "mips-linux-gnu", "pc=0x", r"(?:pc=0x| (?:[rvatsk]\d|at|gp|sp|ra) )(\w+)",
    ["pc", *numbered("$", 32)], "$29", "$2", ["$31"],
    memory=[r"(?P<offset>-?\d+)\((?P<base>\$\d+)\)"],
    result=r"^(?!s[bhwd]|b|j|mt|t)\S+ (\$\d+)", loads_word="^lw ", indirect="^(?:jal|j)r",
    conditional="^mov[nzft]", objdump_options="gpr-names=numeric", has_delay_slot=True)

MIPS64EL = replace(MIPS, qemu="mips64el", triplet="mips64el-linux-gnuabi64", loads_word="^ld ")

LOONGARCH = Machine(
    "loongarch64", "loongarch64-linux-gnu", " PC=", r"(?: PC=| r\d+ )(\w+)",
    ["pc", *numbered("r", 32)], "r3", "r4", ["r1"],
    memory=[r"^(?:x?v|f)?(?:ld|st|ll|sc)\S* \S+, \$(?P<base>r\d+), "
            r"(?:\$(?P<index>r\d+)|(?P<offset>-?\d+))"],
    result=r"^(?!st|b|jirl)\S+ \$(\w+)", loads_word=r"^ld(?:ptr)?\.d ",
    indirect=r"^(?:jirl|jr|ret)", objdump_options="numeric")


def machine_of(number: int, bits: int, order: str) -> Optional[Machine]:
    """Takes an ELF file's e_machine, its width, and "<" or ">" for its byte order."""
    return {
        (62, 64, "<"): X86_64, (3, 32, "<"): I386, (183, 64, "<"): ARM64, (40, 32, "<"): ARM,
        (22, 64, ">"): S390, (0x9026, 64, "<"): ALPHA, (20, 32, ">"): POWERPC,
        (21, 64, ">"): PPC64, (21, 64, "<"): PPC64LE, (8, 32, ">"): MIPS, (8, 64, "<"): MIPS64EL,
        (258, 64, "<"): LOONGARCH,
    }.get((number, bits, order))
