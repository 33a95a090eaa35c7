"""Reads the MCAP file that waybill 0.2 recorded, as a script would.

    recordings.py PROGRAM
"""

import json
import subprocess
import sys
import unittest
from pathlib import Path

RECORDING = Path(__file__).resolve().parent / "run.mcap"
PROGRAM = sys.argv.pop()


def waybill(*words: object) -> str:
    return subprocess.check_output([PROGRAM, *map(str, words)], text=True, timeout=60)


class Recording(unittest.TestCase):
    def test_it_has_both_directions_and_an_index(self) -> None:
        info = json.loads(waybill("log", "info", RECORDING, "--json"))
        self.assertEqual((info["format"], info["indexed"]), ("mcap", True))
        self.assertEqual([(one["class"], one["direction"], one["count"]) for one in info["classes"]],
                         [("Pose", "received", 20), ("Drive", "sent", 1)])

    def test_it_replays_with_the_plugins_nul(self) -> None:
        poses = waybill("recv", f"replay:{RECORDING}?speed=0&from=0&to=60&class=Pose", "--hex").split()
        self.assertEqual(list(map(bytes.fromhex, poses)), [b'{"Type":"Pose","Body":{"X":%d}}\0' % x for x in range(20)])

    def test_it_exports(self) -> None:
        self.assertRegex(waybill("log", "export", RECORDING, "--class", "Drive"), r"^time,Speed\n\d{10}\.\d+,2\.5\n$")


if __name__ == "__main__":
    unittest.main()
