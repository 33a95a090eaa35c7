"""Makes one program of the C++ examples of a page, and checks what it prints.

    examples.py generate PAGE SOURCE [LIBRARY]
    examples.py run PAGE PROGRAM...

Declarations go to namespace scope. Statements run in the page's order, each example in a scope inside that of the
one before, so it can use earlier variables or declare them again.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterator

from pages import Block, read_blocks, write_file

SEPARATOR = "\x1e"
HEADERS = {"waybill::json": "waybill/json.hpp", "waybill::waybill": "waybill/waybill.hpp"}
STANDARD_HEADERS = "array chrono cstdint iostream map memory optional span string string_view variant vector".split()
NOT_CODE = re.compile(r'R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])\'|//[^\n]*|/\*.*?\*/', re.DOTALL)
DECLARATION = re.compile(r"#|(struct|class|enum|template|namespace|using|inline|constexpr|static_assert)\b|WAYBILL_")
FUNCTION = re.compile(r"(?!(for|if|while|switch|else|do|try)\b)[\w:<>,&* ]+[ &*][\w:]+\([^;{]*\)[\w ]*\{.*\}", re.S)


def pieces(block: Block) -> Iterator[tuple[int, str, str]]:
    """Each declaration or statement: its line, its text, and its text without comments and literals."""
    bare = NOT_CODE.sub(lambda match: "\n" * match[0].count("\n"), block.text).splitlines()
    lines = block.text.splitlines()
    start = 0
    for end in range(1, len(lines) + 1):
        code = "\n".join(bare[start:end]).strip()
        balanced = code.count("{") + code.count("(") == code.count("}") + code.count(")")
        if end == len(lines) or (balanced and (code.endswith((";", "}")) or code.startswith("#"))):
            yield block.line + start, "\n".join(lines[start:end]), code
            start = end


def examples_of(page: Path) -> list[Block]:
    examples = [block for block in read_blocks(page) if block.words[:1] == ["cpp"]]
    for block in examples:
        if block.words[1:] not in ([], ["compile-only"]):
            block.fail("an example is marked `cpp` or `cpp compile-only`")
    return examples


def generate(page: Path, headers: list[str]) -> str:
    top = [f"#include <{header}>" for header in STANDARD_HEADERS + headers] + ["using namespace std::chrono_literals;"]
    body: list[str] = []
    examples = examples_of(page)
    for block in examples:
        statements = []
        for line, text, code in pieces(block):
            text = f'#line {line} "{page.as_posix()}"\n{text}'
            if code.startswith("int main()"):
                # Only main() itself may leave out its return, so the function gets one.
                head, _, _ = text.replace("int main()", f"int main_{line}()").rpartition("}")
                top.append(head + "return 0; }")
                statements.append(f"if (main_{line}() != 0) return 1;")
            elif DECLARATION.match(code) or FUNCTION.fullmatch(code):
                top.append(text)
            else:
                statements.append(text)
        if "compile-only" in block.words:
            statements = ["if (false) {", *statements, "}"]
        body += ["{", *statements, f"std::cout << char({ord(SEPARATOR)}) << std::flush;"]
    return "\n".join([*top, "int main() {", *body, "}" * len(examples), "}", ""])


def run(page: Path, program: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for block in read_blocks(page):
            write_file(block, Path(folder))
        result = subprocess.run(program, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8", timeout=120)
    outputs = result.stdout.split(SEPARATOR)
    for index, block in enumerate(examples_of(page)):
        if index == len(outputs) - 1:
            block.fail(f"the program ended in this example, with status {result.returncode}\n{outputs[index]}")
        block.check_output(outputs[index])
    sys.exit(result.returncode)


if __name__ == "__main__":
    if sys.argv[1] == "generate":
        source = generate(Path(sys.argv[2]), [HEADERS[library] for library in sys.argv[4:]])
        Path(sys.argv[3]).write_text(source, encoding="utf-8")
    else:
        run(Path(sys.argv[2]), sys.argv[3:])
