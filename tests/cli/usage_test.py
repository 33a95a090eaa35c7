"""Help, mistakes in what is typed, the man page, completions and the demo."""

import os
import re
import shutil
import subprocess

from support import PATIENCE, WAYBILL, Case, main

COMMANDS = ["demo", "recv", "send", "bridge", "inspect", "convert", "schema infer", "schema cpp"]


class Help(Case):
    def test_the_demo_rebuilds_a_derived_object(self):
        out, _ = self.waybill("demo")
        self.assertIn('{"Type":"Lidar","Body":{"name":"front","range":120}}', out)
        self.assertIn('rebuilt:  Lidar "front" of range 120', out)

    def test_version(self):
        self.assertRegex(self.waybill("--version")[0], r"^waybill \d+\.\d+\.\d+\n$")

    def test_every_command_has_help_that_fits_a_terminal(self):
        overview, _ = self.waybill("--help")
        self.assertEqual(self.waybill(status=2), ("", overview))
        for command in COMMANDS:
            self.assertIn(f"\n  {command} ", overview)
            page, _ = self.waybill(*command.split(), "--help")
            self.assertEqual(self.waybill("help", *command.split())[0], page)
            self.assertIn(f"Usage: waybill {command}", page)
            self.assertEqual("Examples:" in page, command != "demo")
            self.assertLessEqual(max(map(len, page.splitlines())), 80)

    def test_a_mistake_gets_advice_and_status_2(self):
        for typed, advice in [
            ("revc", 'did you mean "recv"'),
            ("listen", 'did you mean "recv"'),
            ("schema infre", 'did you mean "infer"'),
            ("recv", "recv needs ADDRESS"),
            ("recv tpc://:1", 'did you mean "tcp"'),
            ("recv 8000", "tcp-listen://:8000"),
            ("recv loop:a --cuont 1", 'did you mean "--count"'),
            ("recv loop:a --frame lf", "--option frame="),
            ("recv loop:a?fram=lf", 'did you mean "frame"'),
            ("recv loop:a --option frame=size5", "size1, size2"),
            ("recv loop:a --option lf", "KEY=VALUE"),
            ("recv loop:a --count", "--count needs a value"),
            ("recv loop:a --count -1", "a whole number from 1"),
            ("recv loop:a --timeout soon", "a time such as 5, 0.5s"),
            ("recv loop:a --timeout nan", "a time such as 5, 0.5s"),
            ("recv loop:a --text --hex", "cannot be used together"),
            ("recv loop:a --type Pose", "--class Pose"),
            ("recv record:run.log", "replay:PATH"),
            ("send replay:run.log", "waybill bridge"),
            ("send loop:a --rate 0", "above 0"),
            ('send loop:a {"a":1}', "not from an argument"),
            ("send loop:a?dialect=unreal", "envelope="),
            ("bridge loop:a", "another ADDRESS"),
            ("convert a.json b.json", "too many arguments"),
            ("convert --dialect unrael", 'did you mean "unreal"'),
            ("convert --type Pose", "needs --schema"),
            ("completions fish", "bash and zsh"),
        ]:
            with self.subTest(typed):
                out, err = self.waybill(*typed.split(), status=2)
                self.assertEqual(out, "")
                self.assertIn(advice, err)

    def test_secrets_are_not_repeated(self):
        for typed in ["recv wx://user:hunter2@:1", "recv loop:a?token=hunter2", "recv loop:a --token=hunter2"]:
            self.assertNotIn("hunter2", self.waybill(*typed.split(), status=2)[1])


class Shells(Case):
    def tool(self, name, *arguments, given=None):
        if not shutil.which(name):
            self.skipTest(f"{name} is not installed")
        path = os.path.dirname(WAYBILL) + os.pathsep + os.environ["PATH"]
        done = subprocess.run([name, *arguments], input=given, cwd=self.folder, capture_output=True, text=True,
                              timeout=PATIENCE, env={**os.environ, "PATH": path, "HOME": str(self.folder)})
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def test_the_man_page_is_valid_and_has_every_option(self):
        page = self.tool("groff", "-man", "-ww", "-Tascii", "-P-cbou", given=self.waybill("man")[0])
        for command in COMMANDS:
            self.assertIn(f"waybill {command}", page)
            for option in set(re.findall(r"--[a-z-]+", self.waybill("help", *command.split())[0])) - {"--help"}:
                self.assertIn(option, page)

    COMPLETED = {"waybill br": "bridge", "waybill schema i": "infer", "waybill recv tcp-l": "tcp-listen://",
                 "waybill send --ke": "--keep-going", "waybill convert --dialect u": "unreal",
                 "waybill convert sc": "scene.json", "waybill recv replay:sc": "scene.json",
                 "waybill recv loop:a --option fra": "frame="}

    def test_bash_completes(self):
        self.file("scene.json", "{}")
        script = 'source <(waybill completions bash); COMP_LINE=$1 COMP_POINT=${#1}; _waybill; echo "${COMPREPLY[*]}"'
        for line, word in self.COMPLETED.items():
            self.assertEqual(self.tool("bash", "-c", script, "bash", line), word + "\n")

    def test_zsh_completes(self):
        self.file("scene.json", "{}")
        # Completion works only in the line editor, so each line is typed into a shell whose `waybill` prints it.
        self.file("setup", "autoload compinit; compinit -u -D; source <(waybill completions zsh)\n"
                           'waybill() { print "<$*>" }')
        script = """zmodload zsh/zpty; zpty shell zsh -f -i; zpty -w shell 'source ./setup'
            for line; do zpty -w shell "$line"$'\\t'; zpty -r shell seen '*<*>'; print -r -- "${seen##*<}"; done"""
        typed = self.tool("zsh", "-f", "-c", script, "zsh", *self.COMPLETED).splitlines()
        self.assertEqual(len(typed), len(self.COMPLETED))
        for line, word in zip(typed, self.COMPLETED.values()):
            self.assertIn(word + ">", line)


if __name__ == "__main__":
    main()
