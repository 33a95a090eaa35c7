"""`waybill convert` with no schema."""

import codecs
import json
import os

from support import Case, main

CLEAN = '{"zeta":1.50,"Big":123456789012345678901234567890,"e":1E+3,"名":["é😀",-0,null],"two words":{}}'


class Convert(Case):
    def test_keys_and_the_text_of_numbers_stay(self):
        for options in [[], ["--strict"], ["--dialect", "unreal"]]:
            self.assertEqual(self.waybill("convert", *options, given=CLEAN.replace(",", " ,\n")), (CLEAN + "\n", ""))

    def test_a_file_as_people_save_it_reads_like_a_clean_one(self):
        for number, saved in enumerate([
            CLEAN.encode("utf-8-sig"), CLEAN.encode("utf-16"), CLEAN.encode("utf-16-le"), CLEAN.encode("utf-16-be"),
            f"// note\r\n{CLEAN[:-1]}, /* end */ }}\r\n", f"```json\n{CLEAN}\n```\n", CLEAN + "\0",
        ]):
            name = self.file(f"場面 {number}.json", saved)
            self.assertEqual(self.waybill("convert", name), (CLEAN + "\n", ""))
            self.waybill("convert", name, "--strict", status=1)

    def test_layouts(self):
        given = '{"A":[1,2],"B":{"c":"d"}}'
        pretty = json.dumps(json.loads(given), indent=2) + "\n"
        self.assertEqual(self.waybill("convert", "--pretty", given=given)[0], pretty)
        self.assertEqual(self.waybill("convert", "--pretty", "--crlf", "--dialect", "unreal", given=given)[0],
                         '{\r\n\t"A": [ 1, 2 ],\r\n\t"B":\r\n\t{\r\n\t\t"c": "d"\r\n\t}\r\n}')

    def test_what_unreal_wrote_comes_out_as_the_same_text(self):
        files = [path for path in self.data("unreal").iterdir() if path.is_file() and path.name != "index.tsv"]
        self.assertTrue(files)
        for path in files:
            with self.subTest(path.name):
                data = path.read_bytes()
                wide = "utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "utf-16-le"
                text = data.decode(wide if b"\0" in data else "utf-8-sig").replace("\r\n", "\n")
                self.assertEqual(self.waybill("convert", path, "--dialect", "unreal", "--pretty"), (text, ""))

    def test_json_lines_become_an_array(self):
        lines = '{"a":1}\r\n\r\n{"a":2}\n'
        self.assertEqual(self.waybill("convert", self.file("run.JSONL", lines))[0], '[{"a":1},{"a":2}]\n')
        self.assertEqual(self.waybill("convert", "--lines", given=lines)[0], '[{"a":1},{"a":2}]\n')
        self.assertEqual(self.waybill("convert", "--lines", given='[{"a":1},\n{}]')[0], '[{"a":1},{}]\n')
        self.assertEqual(self.waybill("convert", "--lines", given="[{}]\n[{}]")[0], "[[{}],[{}]]\n")
        self.assertEqual(self.waybill("convert", "--lines"), ("[]\n", "warning: <stdin>: the file is empty\n"))
        self.assertRegex(self.waybill("convert", given=lines, status=1)[1], r"<stdin>:3:1: .*add --lines")
        self.assertIn("<stdin>:4:6: ", self.waybill("convert", "--lines", given=lines + '{"a":}', status=1)[1])

    def test_a_file_named_for_lines_gets_a_line_for_each_element(self):
        for given, lines in [('[{"a": 1.50}, ["],"], 2]', '{"a":1.50}\n["],"]\n2\n'), ('[{}]', "{}\n"), ("[]", ""),
                             ("[[1, 2]]", "[[1,2]]\n")]:
            self.waybill("convert", "--pretty", "-o", "out.jsonl", given=given)
            self.assertEqual((self.folder / "out.jsonl").read_text(), lines)
            self.assertEqual(json.loads(self.waybill("convert", "out.jsonl")[0]), json.loads(given))
        self.waybill("convert", "--crlf", "-o", "out.ndjson", given="[1,2]")
        self.assertEqual((self.folder / "out.ndjson").read_bytes(), b"1\r\n2\r\n")

    def test_a_file_named_for_lines_may_hold_one_array(self):
        self.assertEqual(self.waybill("convert", self.file("old.jsonl", "[\n  1,\n  2\n]\n"))[0], "[1,2]\n")
        self.assertEqual(self.waybill("convert", "--lines", given="[1,2]\n")[0], "[[1,2]]\n")

    def test_a_repeated_key_is_a_warning(self):
        out, err = self.waybill("convert", given='{"a":1,\n"a":2}')
        self.assertEqual(out, '{"a":2}\n')
        self.assertRegex(err, r"^warning: <stdin>:2:1: .*repeated")
        self.assertEqual(self.waybill("convert", "-q", given='{"a":1,"a":2}')[1], "")


class Errors(Case):
    def refusal(self, content, *options):
        out, err = self.waybill("convert", self.file("bad.json", content), *options, status=1)
        self.assertEqual(out, "")
        return err.splitlines()

    def test_the_line_is_shown_with_a_caret(self):
        for encoding in ["utf-8", "utf-16"]:
            message, line, caret = self.refusal('{\r\n\t"Robots": [1, ?]\r\n}'.encode(encoding))
            self.assertRegex(message, r"^error: bad.json:2:16: Robots\[1\]: expected a value")
            self.assertEqual([line, caret], ['  2 |   "Robots": [1, ?]', "    |                 ^"])

    def test_the_caret_allows_for_wide_characters(self):
        _, line, caret = self.refusal('["日本語", ?]')
        self.assertEqual(caret.index("^"), line.index("?") + 3)

    def test_a_huge_line_is_cut_to_fit(self):
        _, line, caret = self.refusal("[" + "1," * 100_000 + "?" + ",1" * 100_000 + "]")
        self.assertLessEqual(len(line), 100)
        self.assertEqual(caret.index("^"), line.index("?"))

    def test_control_characters_never_come_out_raw(self):
        for content in [b'{"a":\x1b[2J}', b'{"\\u001b]0;x\\u0007":?}', b'["\xc2\x9b\xe2\x80\xae",\x9b]']:
            self.assertRegex("".join(self.refusal(content)), r"^[ -~]+$")

    def test_a_limit_names_the_option_that_raises_it(self):
        deep = "[" * 600 + "]" * 600
        self.assertRegex(self.refusal(deep)[0], "512.*--max-depth")
        self.assertEqual(self.waybill("convert", "--max-depth", 600, given=deep)[0], deep + "\n")
        self.assertRegex(self.refusal(deep, "--max-file", "1KiB")[0], "1 KiB.*--max-file")

    def test_what_cannot_be_read_or_written_is_named(self):
        self.assertIn("absent.json: cannot read", self.waybill("convert", "absent.json", status=1)[1])
        self.assertIn("Is a directory", self.waybill("convert", ".", status=1)[1])
        self.assertIn("empty", self.waybill("convert", status=1)[1])
        self.assertIn("no/such.json", self.waybill("convert", "-o", "no/such.json", given="{}", status=1)[1])

    def test_a_full_disk_is_a_failure(self):
        if not os.path.exists("/dev/full"):
            self.skipTest("there is no /dev/full")
        program = self.start("convert", self.file("a.json", "{}"), stdout=self.keep(open("/dev/full", "wb")))
        self.ends(program, 1)
        self.assertIn("No space left", program.err.text)

    def test_the_output_file_is_replaced_only_on_success(self):
        name = self.file("scene.json", "[1, 2,]")
        self.assertEqual(self.waybill("convert", name, "-o", name), ("", ""))
        self.refusal("[", "-o", name)
        self.assertEqual((self.folder / name).read_text(), "[1,2]\n")
        self.assertEqual(sorted(os.listdir(self.folder)), ["bad.json", name])


if __name__ == "__main__":
    main()
