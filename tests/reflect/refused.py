"""Compiles code that must not compile, and checks that each case gives its one message and nothing else does.

    refused.py COMPILER INCLUDE_FOLDER SOURCE
"""

import re
import subprocess
import sys
from pathlib import Path

compiler, include, source = sys.argv[1:]
text = Path(source).read_text(encoding="utf-8")
is_clang = "clang" in subprocess.run([compiler, "--version"], capture_output=True, text=True, check=True).stdout
command = [compiler, "-std=c++20", "-fsyntax-only", "-fno-rtti", f"-I{include}", "-xc++", source]
output = subprocess.run(command + ["-ferror-limit=0"] * is_clang, capture_output=True, text=True, check=False).stderr

errors = re.findall(r"^\S+ error: (.*)", output, re.MULTILINE)
faults = []
for part in sorted(re.findall(r"^// error: (.*)", text, re.MULTILINE), key=len, reverse=True):
    found = next((error for error in errors if part in error), None)
    if found is None:
        faults.append(f"no error says: {part}")
    else:
        errors.remove(found)
faults += [f"a further error: {error}" for error in errors]
faults += [f"not shown: {part}" for part in re.findall(r"^// shows: (.*)", text, re.MULTILINE) if part not in output]
sys.exit("\n".join(faults) or None)
