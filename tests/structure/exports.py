"""The shared libraries export what the installed headers declare, and what the second needs of the first.

    exports.py NM JSON_LIBRARY LINK_LIBRARY
"""

import re
import subprocess
import sys
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
nm, json_library, link_library = sys.argv[1:]


def symbols(library: str, which: str) -> set[str]:
    command = [nm, "--dynamic", which, "--demangle", "--format=just-symbols", library]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines())


def is_declared(symbol: str, words: set[str]) -> bool:
    """Whether it is Waybill's, and the headers have each part of its name and of its parameters' names."""
    name = re.sub(r"^(typeinfo|typeinfo name|vtable) for ", "", symbol)
    parts = [part for path in re.findall(r"waybill(?:::~?\w+)+", name) for part in re.findall(r"\w+", path)]
    return name.startswith("waybill::") and all(part in words for part in parts)


code = re.sub(r"//.*", "", "\n".join(path.read_text(encoding="utf-8") for path in INCLUDE.rglob("*.hpp")))
words = set(re.findall(r"\w+", code))
needed = symbols(link_library, "--undefined-only") | {"waybill_shared_state_1"}
exported = symbols(json_library, "--defined-only") | symbols(link_library, "--defined-only")
assert any(symbol.startswith("waybill::open(") for symbol in exported)
sys.exit("\n".join(sorted(symbol for symbol in exported - needed if not is_declared(symbol, words))) or None)
