"""Times the compiler on 30 classes of 10 members, each read and written, with Waybill and with nlohmann/json."""
import resource
import subprocess
import tempfile
from pathlib import Path

from rows import Row

CLASSES = 30
TYPES = ["int", "bool", "double", "float", "std::string", "std::int64_t", "std::vector<int>", "std::vector<double>",
         "std::vector<std::string>", "std::map<std::string, int>"]
STANDARD_HEADERS = "".join(f"#include <{name}>\n" for name in ["cstdint", "map", "string", "vector"])
ROUNDS = 2


def members(index: int) -> list[tuple[str, str]]:
    """Types and names. No two classes are alike, and most hold an earlier one."""
    types = TYPES[index % 10:] + TYPES[:index % 10]
    if index % 3 != 0:
        types[-1] = f"Class{index - 1}"
    return [(kind, f"member{index}_{place}") for place, kind in enumerate(types)]


def definition(index: int) -> str:
    return f"struct Class{index} {{ {' '.join(f'{kind} {name}{{}};' for kind, name in members(index))} }};\n"


def with_waybill(index: int) -> str:
    return (f"Class{index} read{index}(const std::string& text) "
            f"{{ return waybill::from_json<Class{index}>(text).value(); }}\n"
            f"std::string write(const Class{index}& object) {{ return waybill::to_json(object).value(); }}\n")


def with_nlohmann(index: int) -> str:
    return (f"NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Class{index}, {', '.join(name for _, name in members(index))})\n"
            f"Class{index} read{index}(const std::string& text) "
            f"{{ return nlohmann::json::parse(text).get<Class{index}>(); }}\n"
            f"std::string write(const Class{index}& object) {{ return nlohmann::json(object).dump(); }}\n")


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compile_nanoseconds(compiler: str, include: Path, source: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        before = child_seconds()
        command = [compiler, "-std=c++20", "-O2", f"-I{include}", "-xc++", "-c", "-", "-o", f"{folder}/classes.o"]
        subprocess.run(command, input=source, text=True, check=True)
        return (child_seconds() - before) * 1e9


def measure(compiler: str, include: Path) -> Row:
    sources = [
        f"#include <{header}>\n{STANDARD_HEADERS}" + "".join(definition(i) + uses(i) for i in range(CLASSES))
        for header, uses in [("waybill/json.hpp", with_waybill), ("nlohmann/json.hpp", with_nlohmann)]
    ]
    rounds = [[compile_nanoseconds(compiler, include, source) for source in sources] for _ in range(ROUNDS)]
    ours, theirs = (min(times) for times in zip(*rounds))
    return Row(f"compile {CLASSES} classes", "ns", ours, "nlohmann/json", theirs, at_least=2)
