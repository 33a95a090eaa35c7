"""Opens the CBOR, JSON Lines and compressed files that waybill 0.2 saved, as a script would.

    files.py PROGRAM
"""

import json
import subprocess
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAM = sys.argv.pop()
FRAMES = [{"name": f"é😀 {index}", "serial": 2**53 + index, "pixels": "AAH/", "depth": [step / 4 for step in range(20)]}
          for index in (1, 2)]


class Files(unittest.TestCase):
    def test_each_opens_whole(self) -> None:
        for ending in ["cbor", "cbor.gz", "cbor.zst", "jsonl", "jsonl.gz", "json.zst"]:
            with self.subTest(ending):
                done = subprocess.run([PROGRAM, "convert", HERE / f"frames.{ending}"], capture_output=True,
                                      encoding="utf-8", timeout=60, check=False)
                if "this build of Waybill has no" in done.stderr:
                    self.skipTest(done.stderr)
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertEqual(json.loads(done.stdout), FRAMES)


if __name__ == "__main__":
    unittest.main()
