"""What differs when the output is a terminal."""

import os
import pty
import re

from support import Case, Stream, main, recording

COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Terminal(Case):
    def on_terminal(self, *arguments, **variables):
        screen, device = pty.openpty()
        program = self.start(*arguments, stdout=device, stderr=device, **variables)
        shown = Stream(screen)
        os.close(device)
        os.close(screen)
        return program, shown

    def shown(self, *arguments, **variables):
        return self.on_terminal(*arguments, **variables)[1].whole().replace("\r\n", "\n")

    def test_json_is_pretty_and_coloured_unless_that_is_turned_off(self):
        self.file("a.json", '{"a":"b"}')
        self.file("a.log", recording((0, '{"a":"b"}')))
        plain = '{\n  "a": "b"\n}\n'
        for command in [("convert", "a.json", "-q"), ("recv", "replay:a.log", "-q")]:
            coloured = self.shown(*command)
            self.assertRegex(coloured, COLOUR)
            self.assertEqual(COLOUR.sub("", coloured), plain)
            self.assertEqual(self.shown(*command, NO_COLOR="1"), plain)
            self.assertEqual(self.shown(*command, TERM="dumb"), plain)
            self.assertEqual(self.shown(*command, "--compact", "--color", "never"), '{"a":"b"}\n')
            self.assertEqual(self.waybill(*command)[0], '{"a":"b"}\n')
            self.assertRegex(self.waybill(*command, "--color", "always")[0], COLOUR)

    def test_a_string_cannot_steer_the_terminal(self):
        name = self.file("a.json", '"\\u001b\x7f\x9b\u202e"')
        self.assertEqual(self.shown("convert", name, NO_COLOR="1"), '"\\u001b\\u007f\\u009b\\u202e"\n')

    def test_long_work_shows_progress_and_erases_it(self):
        self.file("slow.log", recording((0, "[1]"), (3_600_000, "[2]")))
        self.file("many.json", "{}" * 10_000)
        for command in [("recv", "replay:slow.log"), ("send", "record:out.log", "many.json", "--rate", 10)]:
            program, shown = self.on_terminal(*command)
            shown.expect(r"\[[#.]+\] \d+% ")
            program.interrupt()
            self.assertRegex(shown.whole().rsplit("\r\x1b[K", 1)[1], r"^[^%]*messages?, \d+ bytes")


if __name__ == "__main__":
    main()
