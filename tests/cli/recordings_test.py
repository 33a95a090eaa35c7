"""The commands neither destroy a file before they can work, nor keep quiet about a recording that failed."""

import os
import unittest

from support import Case, main, recording, sized

OLD = recording((0, "[1]"))


class Overwriting(Case):
    def spares(self, *arguments, status, content=OLD):
        """The command fails, and leaves the file `old` as it was. Gives what it said."""
        self.file("old", content)
        err = self.waybill(*arguments, status=status)[1]
        self.assertEqual((self.folder / "old").read_bytes(), content)
        return err

    def test_an_input_is_never_the_recording(self):
        both = "both read and overwritten"
        self.assertIn(both, self.spares("bridge", "replay:old", "record:./old?overwrite=1", status=2))
        self.assertIn(both, self.spares("recv", "replay:old?record=old&overwrite=1", status=2))
        self.assertIn(both, self.spares("send", "record:old?overwrite=1", "old", status=2, content=b"[1]"))

    def test_a_bridge_whose_other_side_fails_spares_it(self):
        taken = self.server()[1].replace("tcp", "tcp-listen")
        self.assertIn("bogus", self.spares("bridge", "record:old?overwrite=1", "loop:a?bogus=1&record=new", status=2))
        self.assertIn("in use", self.spares("bridge", "record:old?overwrite=1", taken, status=1))
        self.assertIn("in use", self.spares("bridge", "loop:a?record=old&overwrite=1", taken, status=1))

    def test_an_inspector_whose_port_is_taken_spares_it(self):
        port = self.server()[0].getsockname()[1]
        err = self.spares("inspect", "loop:a?record=old&overwrite=1", "--port", port, status=1)
        if "no inspector" in err:
            self.skipTest("this build has no inspector")
        self.assertIn("--port", err)

    def test_a_bridge_may_record_its_replay(self):
        self.waybill("bridge", f"replay:{self.file('old', OLD)}?speed=0&record=seen", "record:sent")
        self.assertEqual([self.waybill("recv", f"replay:{name}")[0] for name in ["seen", "sent"]], ["[1]\n"] * 2)


@unittest.skipUnless(os.path.exists("/dev/full"), "there is no /dev/full")
class FullDisk(Case):
    def test_it_fails_a_recv_that_ends_at_its_count(self):
        program = self.start("recv", "tcp-listen://:0?record=/dev/full", "--count", 1)
        self.connect(program.port()).sendall(sized("{}"))
        self.ends(program, 1)
        self.assertRegex(program.err.text, "error: .*/dev/full: No space left.*\nreceived 1 message, 2 bytes, 1 error")

    def test_it_is_told_once(self):
        program = self.start("recv", "tcp-listen://:0?record=/dev/full")
        self.connect(program.port()).sendall(sized("{}"))
        program.err.expect("No space left")
        self.assertEqual(program.interrupt(), 1)
        self.assertEqual(program.err.text.count("No space left"), 1)

    def test_it_ends_a_loop(self):
        self.assertIn("No space left", self.waybill("send", "record:/dev/full", "--loop", given="[1]", status=1)[1])


if __name__ == "__main__":
    main()
