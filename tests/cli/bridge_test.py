"""`waybill bridge`, between plain sockets and Python's WebSocket client."""

import asyncio

import websockets
from support import PATIENCE, Case, main, read_sized, recording, sized


class Bridge(Case):
    def between(self, first, second):
        """A bridge with a server on each side, and those servers' ends."""
        (left, left_address), (right, right_address) = self.server(), self.server()
        program = self.start("bridge", left_address, "--option", first, right_address, "--option", second)
        return program, self.accept(left), self.accept(right)

    def test_only_the_framing_changes_both_ways(self):
        program, left, right = self.between("frame=size4", "frame=lf")
        left.sendall(sized('{ "a" : 1.50 }\0', "{broken", b"\x01\xff\0", ""))
        expected = b'{ "a" : 1.50 }\n{broken\n\x01\xff\0\n\n'
        self.assertEqual(self.reader(right).read(len(expected)), expected)
        right.sendall(b"[ 2 ]\n")
        self.assertEqual(read_sized(self.reader(left)), b"[ 2 ]")
        self.assertEqual(program.interrupt(), 0)
        self.assertRegex(program.err.text, "forwarded 4 messages.*\n.*forwarded 1 message,")

    def test_a_nul_is_added_to_json_alone(self):
        _, left, right = self.between("frame=size4", "nul=1")
        left.sendall(sized("{}", "[]\0\0", b"\x01\x02"))
        expected = sized("{}\0", "[]\0", b"\x01\x02")
        self.assertEqual(self.reader(right).read(len(expected)), expected)

    def test_a_message_that_cannot_be_framed_costs_only_itself(self):
        program, left, right = self.between("frame=size4", "frame=lf")
        left.sendall(sized("two\nlines", "one"))
        self.assertEqual(self.reader(right).readline(), b"one\n")
        program.err.expect("error: .*frame=lf")

    def test_a_burst_waits_for_a_server_that_is_late(self):
        server, address = self.server(listening=False)
        program = self.start("bridge", "tcp-listen://:0", address)
        burst = sized(*(f"[{number}]" for number in range(3000)))
        self.connect(program.port()).sendall(burst)
        program.err.expect("refused")
        server.listen()
        self.assertEqual(self.reader(self.accept(server)).read(len(burst)), burst)

    def test_what_nobody_takes_is_counted(self):
        program = self.start("bridge", "tcp-listen://:0", "ws-listen://:0")
        self.connect(program.port("tcp")).sendall(sized("{}"))
        program.err.expect("dropping messages until there is a peer")
        program.interrupt()
        self.assertIn("1 dropped", program.err.text)

    def test_a_replay_waits_for_a_websocket_client_and_then_ends(self):
        self.file("run.log", recording((0, '{"é":1}\0'), (5, b"\xff\0")))
        program = self.start("bridge", "replay:run.log", "ws-listen://:0")

        async def listen():
            async with websockets.connect(f"ws://127.0.0.1:{program.port()}") as peer:
                return [message async for message in peer]

        self.assertEqual(asyncio.run(asyncio.wait_for(listen(), PATIENCE)), ['{"é":1}', b"\xff\0"])
        self.ends(program)

    def test_plain_text_stays_text_where_json_gets_a_nul(self):
        self.file("run.log", recording((0, "hello"), (0, "{}")))
        program = self.start("bridge", "replay:run.log", "ws-listen://:0?nul=1")

        async def listen():
            async with websockets.connect(f"ws://127.0.0.1:{program.port()}") as peer:
                return [message async for message in peer]

        self.assertEqual(asyncio.run(asyncio.wait_for(listen(), PATIENCE)), ["hello", "{}\0"])

    def test_a_missing_recording_fails_before_it_waits(self):
        self.assertIn("absent.log", self.waybill("bridge", "replay:absent.log", "ws-listen://:0", status=1)[1])


if __name__ == "__main__":
    main()
