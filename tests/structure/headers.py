"""Each public header compiles alone without exceptions or RTTI, and all do after other libraries' macros."""

import re
import subprocess
import sys
from pathlib import Path

from layers import OPTIONAL_HEADERS

INCLUDE = Path(__file__).resolve().parents[2] / "include"
FLAGS = "-std=c++20 -fsyntax-only -Wall -Wextra -Wpedantic -Wshadow -Wundef -Werror -x c++".split()
BARE = ["-fno-exceptions", "-fno-rtti"]

# What windows.h, X11, Unreal and GCC's GNU modes define. Each expands to something that cannot compile.
MACROS = """
    min(...) max(...) near far small interface IN OUT OPTIONAL CONST VOID ERROR DELETE TRUE FALSE IGNORE INFINITE
    pascal GetObject GetMessage SendMessage GetClassName RegisterClass Yield(...)
    None Bool Status Success True False Always Above Below Complex Convex Expose KeyPress BadValue
    check(...) checkf(...) verify(...) ensure(...) TEXT(...) PI
    unix linux major(...) minor(...)
""".split()


def compiles(what: str, source: str, flags: list[str]) -> bool:
    result = subprocess.run([sys.argv[1], *FLAGS, *flags, f"-I{INCLUDE}", "-"], input=source, text=True, check=False)
    if result.returncode != 0:
        print(f"Does not compile: {what}", flush=True)
    return result.returncode == 0


def after_macros(headers: list[Path]) -> str:
    """The standard's headers come before the macros, since they are not what is being tested."""
    standard = {name for path in headers for name in re.findall(r"#include <(\w+)>", path.read_text(encoding="utf-8"))}
    lines = [f"#if __has_include(<{name}>)\n#include <{name}>\n#endif" for name in sorted(standard)]
    lines += [f"#undef {macro.removesuffix('(...)')}\n#define {macro} ]macro[" for macro in MACROS]
    return "\n".join(lines + [include(path) for path in headers])


def include(path: Path) -> str:
    return f"#include <{path.relative_to(INCLUDE).as_posix()}>\n"


if __name__ == "__main__":
    public = sorted(path for path in INCLUDE.rglob("*.hpp") if path.name not in OPTIONAL_HEADERS)
    passed = [compiles(f"{path} alone", include(path), BARE) for path in public if path.parent.name != "detail"]
    passed.append(compiles("all headers after the macros", after_macros(public), []))
    sys.exit(0 if public and all(passed) else 1)
