"""One corpus of ordinary files gives the same answer from `from_json`, `load`, `convert` and `send`."""

import gzip
import json
import os
import re
import shutil
import subprocess
from functools import partial

from support import PATIENCE, Case, as_bytes, main, read_sized

ROVER: dict[str, object] = {
    "Name": "Zoë 🤖 ~~~ // \"一\"", "Dock": 7, "gear": "Park", "Serviced": "2031-04-25T14:30:00Z",
    "Angles": [0.5, -2]}
OTHER: dict[str, object] = {**ROVER, "Dock": 8}
COMPACT = json.dumps(ROVER, ensure_ascii=False)
PRETTY = json.dumps(ROVER, ensure_ascii=False, indent="\t")
SECOND = json.dumps(OTHER)
LINES = f"{COMPACT}\n{SECOND}\n"
SPACES = "\u00a0\u202f\u200b\u3000\ufeff"
ENCODINGS = [(f"{name}{'' if mark else ' with no mark'}", mark, name) for mark in ["", "\ufeff"]
             for name in ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]]

DOCUMENTS: dict[str, str | bytes] = {
    "compact": COMPACT,
    "CR LF": PRETTY.replace("\n", "\r\n") + "\r\n",
    "CR, with comments": "// note\r" + PRETTY.replace("\n", " // ]} \"\r") + "\r// end",
    "block comments": "/* { */" + PRETTY.replace(":", " /* \" */ :", 1) + "/**/",
    "trailing commas": PRETTY.replace("-2\n", "-2,\n")[:-1] + ",}",
    "copied out of an array": PRETTY + ",\n",
    "backticks": f"```json\n{PRETTY}\n```\n",
    "tildes": f"~~~json\n{PRETTY}\n~~~",
    "a fence with a title": f"\n```` json title=\"it's a/b.json\"\r\n{PRETTY}\r\n````\r\n",
    "a fence on one line": f"```{COMPACT}```",
    "NULs": COMPACT + "\0\0\0",
    "Ctrl-Z": PRETTY + "\r\n\x1a",
    "a record separator": f"\x1e{COMPACT}\n",
    **{f"U+{ord(space):04X}": space + PRETTY.replace("\t", space).replace(": [", f":{space}\n[") + space
       for space in SPACES},
    **{label: (mark + PRETTY.replace("\n", "\r\n")).encode(name) for label, mark, name in ENCODINGS},
}

LISTS = {
    "plain": LINES,
    "CR LF, blank lines and no last line end": f"\r\n{COMPACT}\r\n\r\n{SECOND}",
    "indented": f"{PRETTY}\n{SECOND}",
    "files joined with their marks": f"\ufeff{COMPACT}\n\ufeff{SECOND}\n",
    "commas": f"{COMPACT},\n{SECOND},\n",
    "comments": f"// a\n{COMPACT} // b\n/* c */ {SECOND}",
    "a fence each": f"~~~json\n{COMPACT}\n~~~\n\n```json\n{SECOND}\n```\n",
    "NULs": f"{COMPACT}\0{SECOND}\0",
    "a NUL after a comment": f"{COMPACT} // a\0{SECOND}",
    "RFC 7464": f"\x1e{COMPACT}\n\x1e{SECOND}\n",
    "UTF-16": LINES.encode("utf-16"),
}

# Each with the place and the cause that all four give.
BROKEN = {
    b'{\r\n"Name": "Zo\xeb"}': r"2:12: Name: the byte \\xeb is not valid UTF-8",
    '{\r"Name": "é'.encode("utf-16") + b"\x3e\xd8" + '"}'.encode("utf-16-le"):
        "2:11: the text is UTF-16, but holds half",
    '{\n"Name": "a'.encode("utf-16-be") + b"\0": "2:11: the text is UTF-16, but ends in the middle",
    "~~~json\n{\n'Name': 1}\n~~~": "3:1: expected a key in double quotes",
    '\u202f{"Dock": 007}': "1:11: Dock: .*no leading zeros",
    '{"Angles": [1,\n2': "2:2: Angles.1.: .*the text ends here",
    "Here it is:\n{}": "1:1: expected a value, found 'Here'",
}


class Corpus(Case):
    def library(self, *arguments, status=0):
        done = subprocess.run([os.environ["READ_FILE"], *arguments], cwd=self.folder, capture_output=True,
                              timeout=PATIENCE)
        self.assertEqual(done.returncode, status, done.stderr.decode())
        return done.stdout.decode(), done.stderr.decode()

    def sent(self, *arguments):
        server, address = self.server()
        program = self.start("send", address + "?envelope=never", *arguments)
        with self.accept(server) as peer, peer.makefile("rb") as stream:
            messages = [json.loads(message) for message in iter(partial(read_sized, stream), None)]
        self.ends(program)
        return messages

    def refused_by_send(self, name):
        return self.waybill("send", f"record:{name}.log?overwrite=1", name, status=1)

    def need(self, tool):
        if os.environ.get(f"HAS_{tool}") == "0" or not shutil.which(tool):
            self.skipTest(f"this build or this machine has no {tool}")

    def schema(self):
        return ["--schema", self.file("rover.schema.json", self.library("schema")[0])]

    def test_a_document(self):
        schema = self.schema()
        for label, content in DOCUMENTS.items():
            name = self.file("rover.json", content)
            for kind, options in [("Value", []), ("Rover", schema)]:
                with self.subTest(label, kind=kind):
                    answers = [self.library("from_json", kind, name), self.library("load", kind, name),
                               self.waybill("convert", name, *options)]
                    self.assertEqual([(json.loads(out), err) for out, err in answers], [(ROVER, "")] * 3)
                    self.assertEqual(self.sent(name, *options), [ROVER])

    def test_several_documents(self):
        schema = self.schema()
        for label, content in LISTS.items():
            with self.subTest(label):
                name = self.file("rovers.jsonl", content)
                answers = [self.library("from_json", "Rovers", name), self.library("load", "Rovers", name),
                           self.library("load", "Value", name), self.waybill("convert", name),
                           self.waybill("convert", name, *schema)]
                self.assertEqual([(json.loads(out), err) for out, err in answers], [([ROVER, OTHER], "")] * 5)
                self.assertEqual(self.sent(name), [ROVER, OTHER])

    def test_a_broken_file(self):
        for content, fault in BROKEN.items():
            with self.subTest(fault):
                name = self.file("bad.json", content)
                for _, err in [self.library("from_json", "Value", name, status=1),
                               self.library("load", "Value", name, status=1), self.waybill("convert", name, status=1),
                               self.refused_by_send(name)]:
                    self.assertRegex(err, f"error: bad.json:{fault}")

    def test_a_compressed_file(self):
        for ending, tool in [("gz", "gzip"), ("zst", "zstd")]:
            with self.subTest(tool):
                self.need(tool)
                run = partial(subprocess.check_output, timeout=PATIENCE, cwd=self.folder)
                # As `>>` makes it: a frame for each line.
                packed = b"".join(run([tool], input=as_bytes(line)) for line in re.findall(".*\n", LINES))
                name = self.file(f"rovers.jsonl.{ending}", packed)
                answers = [self.library("load", "Rovers", name), self.waybill("convert", name),
                           self.waybill("convert", "--lines", given=packed)]
                self.assertEqual([json.loads(out) for out, _ in answers], [[ROVER, OTHER]] * 3)
                self.assertEqual(self.sent(name), [ROVER, OTHER])

                self.waybill("convert", name, "-o", name)
                self.assertEqual([json.loads(line) for line in run([tool, "-dc", name]).splitlines()], [ROVER, OTHER])

                self.file(name, packed[:-3])
                for _, err in [self.library("load", "Rovers", name, status=1), self.waybill("convert", name, status=1),
                               self.refused_by_send(name)]:
                    self.assertIn(f"error: {name}: the {tool} data is cut short", err)

    def test_the_limit_on_a_file_holds_once_it_is_unpacked(self):
        self.need("gzip")
        name = self.file("spaces.json.gz", gzip.compress(b" " * 2_000_000 + b"1"))
        self.assertRegex(self.waybill("convert", name, "--max-file", "1MiB", status=1)[1],
                         "1 MiB once unpacked.*--max-file")
        self.assertEqual(self.waybill("convert", name, "--max-file", "2MiB")[0], "1\n")


if __name__ == "__main__":
    main()
