"""Uses each command and option of waybill 0.1 as a script would, on the files that it stored.

    commands.py PROGRAM
"""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAM = sys.argv.pop()
OPTIONS = {
    "demo": "--color",
    "recv": "-n --count --timeout --text --hex --class --time --peer --schema --type --strict --pretty --compact "
            "--option --color -q --quiet",
    "send": "--type --each --text --hex --rate --loop --repeat --timeout --replies --wait -n --count --keep-going "
            "--schema --strict --option --color -q --quiet",
    "bridge": "--option --color -q --quiet",
    "inspect": "--port --schema --option --color -q --quiet",
    "convert": "-o --output --pretty --compact --dialect --lines --crlf --strict --schema --type --envelope --naming "
               "--max-depth --max-file --color -q --quiet",
    "schema infer": "--type -o --output --max-file --color -q --quiet",
    "schema cpp": "--namespace -o --output --max-file --color -q --quiet",
    "completions": "-h --help",
    "man": "-h --help",
}


class Commands(unittest.TestCase):
    def waybill(self, *arguments, given="", status=0):
        done = subprocess.run([PROGRAM, *arguments], cwd=HERE, input=given, capture_output=True, encoding="utf-8",
                              timeout=60, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout

    def test_each_option_is_still_offered(self):
        for command, options in OPTIONS.items():
            offered = re.findall(r"--?[a-z][a-z-]*", self.waybill("help", *command.split()))
            self.assertLessEqual(set(options.split()), set(offered), command)
        self.assertRegex(self.waybill("--version"), r"^waybill \d+\.\d+\.\d+\n$")

    def test_exit_statuses(self):
        self.waybill("convert", given="{", status=1)
        self.waybill("convert", "--never-an-option", status=2)

    def test_a_stored_object_passes_through_its_stored_schema(self):
        converted = self.waybill("convert", "robot.json", "--schema", "robot.schema.json", "--strict")
        self.assertEqual(json.loads(converted), json.loads((HERE / "robot.json").read_text(encoding="utf-8")))

    def test_stored_samples_pass_through_their_inferred_schema(self):
        with tempfile.TemporaryDirectory() as folder:
            self.waybill("send", f"record:{folder}/first", "captured.jsonl", "--schema", "captured.schema.json")
            self.waybill("bridge", f"replay:{folder}/first", "--option", "speed=0", f"record:{folder}/second")
            printed = self.waybill("recv", f"replay:{folder}/second?speed=0")
        self.assertEqual(printed, (HERE / "captured.jsonl").read_text(encoding="utf-8"))

    def test_a_stored_recording_replays(self):
        self.assertEqual(self.waybill("recv", "replay:run.log?speed=0", "--text").splitlines()[1:], ["done"])
        line = json.loads(self.waybill("recv", "replay:run.log?speed=0", "-n", "1", "--time", "--peer"))
        self.assertEqual((list(line), line["message"]["Type"]), (["time", "peer", "message"], "Robot"))

    def test_a_listener_says_its_port_and_prints_a_message_a_line(self):
        command = [PROGRAM, "recv", "tcp-listen://:0", "--count", "1", "--timeout", "60"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as listener:
            port = re.fullmatch(r"listening on tcp-listen://127\.0\.0\.1:(\d+)\n", listener.stderr.readline())[1]
            self.waybill("send", f"tcp://:{port}", "--type", "Drive", given='{"Speed": 2.50}')
            self.assertEqual(listener.communicate()[0], '{"Type":"Drive","Body":{"Speed":2.50}}\n')
        self.assertEqual(listener.returncode, 0)


unittest.main(verbosity=2)
