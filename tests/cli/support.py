"""Runs the program that $WAYBILL names, and stands in for its peers with plain sockets."""

import os
import re
import signal
import socket
import struct
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

WAYBILL = os.environ["WAYBILL"]
DATA = Path(os.environ.get("WAYBILL_DATA_DIR", "absent"))
PATIENCE = 60
ENVIRONMENT = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data


def sized(*messages):
    return b"".join(struct.pack(">I", len(message)) + message for message in map(as_bytes, messages))


def read_sized(stream):
    """One message, or None at the end."""
    header = stream.read(4)
    return stream.read(struct.unpack(">I", header)[0]) if header else None


def recording(*records):
    """From pairs of milliseconds and message."""
    return b"".join(struct.pack("<di", time, len(sized(message))) + sized(message) for time, message in records)


class Stream:
    """Gathers what a program prints, so that a test can wait for it."""

    def __init__(self, descriptor):
        self.data = b""
        self.ended = False
        self.changed = threading.Condition()
        threading.Thread(target=self.gather, args=[os.dup(descriptor)], daemon=True).start()

    def gather(self, descriptor):
        while not self.ended:
            try:
                piece = os.read(descriptor, 1 << 16)
            except OSError:  # How a terminal ends.
                piece = b""
            with self.changed:
                self.data += piece
                self.ended = not piece
                self.changed.notify_all()
        os.close(descriptor)

    @property
    def text(self):
        return self.data.decode(errors="replace")

    def expect(self, pattern):
        with self.changed:
            self.changed.wait_for(lambda: self.ended or re.search(pattern, self.text), PATIENCE)
            match = re.search(pattern, self.text)
        assert match, f"no {pattern!r} in:\n{self.text}"
        return match

    def whole(self):
        with self.changed:
            assert self.changed.wait_for(lambda: self.ended, PATIENCE), f"it did not end:\n{self.text}"
        return self.data.decode()


class Program:
    def __init__(self, arguments, folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **variables):
        self.process = subprocess.Popen([WAYBILL, *map(str, arguments)], cwd=folder, stdin=subprocess.PIPE,
                                        stdout=stdout, stderr=stderr, env={**ENVIRONMENT, **variables})
        self.out = self.process.stdout and Stream(self.process.stdout.fileno())
        self.err = self.process.stderr and Stream(self.process.stderr.fileno())

    def port(self, scheme=""):
        return int(self.err.expect(rf"(?m)^listening on {scheme}\S*:(\d+)\n")[1])

    def type(self, data):
        self.process.stdin.write(as_bytes(data))
        self.process.stdin.flush()

    def end_input(self):
        self.process.stdin.close()

    def wait(self):
        status = self.process.wait(PATIENCE)
        for stream in filter(None, [self.out, self.err]):
            stream.whole()
        return status

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.wait()

    def peak_memory(self):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) << 10

    def discard(self):
        with self.process:
            self.process.kill()


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def keep(self, thing):
        self.addCleanup(thing.close)
        return thing

    def file(self, name, content):
        (self.folder / name).write_bytes(as_bytes(content))
        return name

    def data(self, name):
        if not (DATA / name).is_dir():
            self.skipTest(f"{DATA / name} is absent")
        return DATA / name

    def start(self, *arguments, **options):
        program = Program(arguments, self.folder, **options)
        self.addCleanup(program.discard)
        return program

    def waybill(self, *arguments, given=b"", status=0):
        """Runs it to its end, and gives its standard output and error."""
        done = subprocess.run([WAYBILL, *map(str, arguments)], cwd=self.folder, input=as_bytes(given),
                              capture_output=True, timeout=PATIENCE, env=ENVIRONMENT)
        self.assertEqual(done.returncode, status, done.stderr.decode())
        return done.stdout.decode(), done.stderr.decode()

    def ends(self, program, status=0):
        self.assertEqual(program.wait(), status, program.err and program.err.text)

    def connect(self, port):
        return self.keep(socket.create_connection(("127.0.0.1", port), PATIENCE))

    def server(self, listening=True):
        """A socket and its address. One that is not listening refuses, and keeps its port from other tests."""
        server = self.keep(socket.socket())
        server.settimeout(PATIENCE)
        server.bind(("127.0.0.1", 0))
        if listening:
            server.listen()
        return server, f"tcp://127.0.0.1:{server.getsockname()[1]}"

    def accept(self, server):
        peer = self.keep(server.accept()[0])
        peer.settimeout(PATIENCE)
        return peer

    def reader(self, peer):
        return self.keep(peer.makefile("rb"))

    def read_all(self, peer):
        with peer, peer.makefile("rb") as stream:
            return stream.read()


def main():
    unittest.main(verbosity=2)
