"""`waybill recv`, fed by plain sockets."""

import csv
import json
import os
import signal
import socket
import struct
from datetime import datetime

from support import Case, main, recording, sized

POSE = '{"Type":"Pose","Body":{"X":1.50,"Name":"é😀"}}'
HALT = '{"Type":"Halt","Body":{}}'


class Receiving(Case):
    def listen(self, *options):
        program = self.start("recv", "tcp-listen://:0", *options)
        return program, self.connect(program.port())


class Messages(Receiving):
    def test_each_message_is_one_compact_line_that_is_flushed(self):
        program, peer = self.listen("--count", 2)
        peer.sendall(sized(POSE.replace(",", ",\r\n\t") + "\0"))
        program.out.expect("\n")
        peer.sendall(sized(HALT, "[3]"))
        self.ends(program)
        self.assertEqual(program.out.text, f"{POSE}\n{HALT}\n")
        self.assertRegex(program.err.text, r"received 2 messages, \d+ bytes, 0 errors\n$")

    def test_it_names_the_rule_and_the_box_that_it_finds(self):
        flat = b'{"X":1}'
        for wire, frame, rule, box in [
            (sized(HALT) * 2, "size4", "Size and Body (Size Length 4, Big endian)", "Dynamic Object"),
            ((struct.pack("<H", 7) + flat) * 2, "size2le", "Size and Body (Size Length 2, Little endian)", "Object"),
            ((flat + b"\0\r\n") * 2, "crlf", "Terminate", "Object"),
            (flat.ljust(128, b"\0") * 2, "fixed:128", "Fixed Length", "Object"),
            (flat * 2, "json", "No Division", "Object"),
        ]:
            with self.subTest(frame):
                program, peer = self.listen("--count", 2)
                peer.sendall(wire)
                self.ends(program)
                for words in [f"uses frame={frame}.", f"Packet Rule:  {rule}", f"Delivery Box: {box} Delivery"]:
                    self.assertIn(words, program.err.text)

    def test_the_json_that_the_plugins_ports_sent_needs_no_option(self):
        folder = self.data("captures")
        rows = list(csv.reader((folder / "index.tsv").read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
        rows = [row for row in rows if row[2:5:2] == ["tcp-client", "json"] and not row[7]]
        self.assertTrue(rows)
        for name, _, _, _, _, messages, *_ in rows:
            with self.subTest(name):
                program, peer = self.listen("--count", len(json.loads(messages)))
                peer.sendall((folder / name).read_bytes())
                self.ends(program)
                self.assertEqual(list(map(json.loads, program.out.text.splitlines())), json.loads(messages))

    def test_a_bad_message_costs_only_itself(self):
        for options, status in [([], 0), (["--strict"], 1)]:
            program, peer = self.listen("--count", 2, *options)
            peer.sendall(sized(HALT, '{"X":\x1b}', POSE))
            self.ends(program, status)
            self.assertEqual(program.out.text, f"{HALT}\n{POSE}\n")
            self.assertRegex(program.err.text, r"(?s)message 2, line 1, column 6: X: .*\^\n.*1 error\n$")
            self.assertNotIn("\x1b", program.err.text)

    def test_text_and_bytes(self):
        for option, printed in [("--text", "a\tb\\n\\u001b\n\n\\xff\n"), ("--hex", "6109620a1b00\n\nff\n")]:
            program, peer = self.listen(option, "--count", 3)
            peer.sendall(sized("a\tb\n\x1b\0", "", b"\xff"))
            self.ends(program)
            self.assertEqual(program.out.text, printed)

    def test_a_filter_by_class_with_time_and_peer(self):
        program, peer = self.listen("--class", "pose", "--time", "--peer", "--count", 2)
        blueprint = '{"Body":{},"Type":"Pose_C"}'
        before = datetime.now().timestamp()
        peer.sendall(sized(HALT, POSE, "{}", blueprint))
        self.ends(program)
        lines = list(map(json.loads, program.out.text.splitlines()))
        self.assertEqual([line["message"] for line in lines], [json.loads(POSE), json.loads(blueprint)])
        self.assertEqual(lines[0]["peer"], "%s:%d" % peer.getsockname())
        time = datetime.strptime(lines[0]["time"], "%Y-%m-%dT%H:%M:%S.%f%z").timestamp()
        self.assertTrue(before - 1 < time < datetime.now().timestamp() + 1)
        self.assertRegex(program.err.text, r'(?s)passing over messages of the class "Halt".*2 of other classes')

    def test_as_a_client_it_waits_for_the_server_and_reconnects(self):
        server, address = self.server(listening=False)
        program = self.start("recv", address, "--count", 2)
        program.err.expect("refused")
        server.listen()
        for message in [POSE, HALT]:
            with self.accept(server) as peer:
                peer.sendall(sized(message))
        self.ends(program)
        self.assertEqual(program.out.text, f"{POSE}\n{HALT}\n")

    def test_datagrams(self):
        program = self.start("recv", "udp-listen://:0", "--count", 1)
        self.keep(socket.socket(type=socket.SOCK_DGRAM)).sendto(POSE.encode(), ("127.0.0.1", program.port()))
        self.ends(program)
        self.assertEqual(program.out.text, POSE + "\n")


class Silence(Receiving):
    def test_each_cause_is_explained_while_it_waits(self):
        alone = self.start("recv", "tcp-listen://:0")
        mute, _ = self.listen()
        stuck, peer = self.listen("--option", "frame=lf")
        peer.sendall(sized(HALT))
        alone.err.expect(f"no peer yet.*loopback only.*tcp-listen://0.0.0.0:{alone.port()}")
        mute.err.expect("is connected, but has sent nothing")
        stuck.err.expect("29 bytes that fit no frame of frame=lf: 00 00 00 19 7b 22.*try frame=size4")

    def test_what_is_not_json_gets_advice(self):
        for wire, options, advice in [
            (sized("hello"), [], "try --text"),
            (sized(b"\x01\x02"), [], "01 02.*try --hex"),
            (b"\x01\x02\x03hello", [], "01 02 03.*--hex --option frame=none"),
            (b'{\r\n\t"X": 1\r\n}\0\r\n', ["--option", "frame=crlf"], "pretty JSON.*try frame=json"),
            (HALT.encode(), ["--option", "frame=size4"], "try frame=json"),
            (sized(HALT), ["--option", "frame=size2"], "try frame=size4"),
        ]:
            program, peer = self.listen(*options)
            peer.sendall(wire)
            program.err.expect(advice)

    def test_a_timeout_fails_only_short_of_the_count(self):
        self.assertIn("no peer yet", self.waybill("recv", "tcp-listen://:0", "--timeout", 0.1)[1])
        _, err = self.waybill("recv", "tcp-listen://:0", "--timeout", 0.1, "--count", 1, status=1)
        self.assertIn("after 0 of 1 message", err)

    def test_what_came_while_it_was_suspended_is_no_timeout(self):
        program, peer = self.listen("--timeout", 2, "--count", 2)
        peer.sendall(sized(POSE))
        program.out.expect("\n")
        peer.close()
        program.err.expect("disconnected")
        program.process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, program.process.pid, os.WSTOPPED)
        self.connect(program.port()).sendall(sized(HALT))
        self.waybill("recv", "loop:clock", "--timeout", 2.1)  # Its end shows that the first one's time is up.
        program.process.send_signal(signal.SIGCONT)
        self.ends(program)

    def test_a_port_in_use_is_named(self):
        port = self.server()[0].getsockname()[1]
        self.assertIn(f"port {port}", self.waybill("recv", f"tcp-listen://:{port}", status=1)[1])


class Endings(Receiving):
    def test_ctrl_c_leaves_the_recording_whole(self):
        program, peer = self.listen("--option", "record=a&b.log")
        peer.sendall(sized(*(f"[{number}]" for number in range(500))) + sized(HALT)[:9])
        program.out.expect(r"\[499\]")
        self.assertEqual(program.interrupt(), 0)
        self.assertIn("received 500 messages", program.err.text)
        self.assertEqual(self.waybill("recv", "replay:a&b.log?speed=0")[0], program.out.text)

    def test_a_closed_pipe_ends_it_quietly(self):
        read_end, write_end = os.pipe()
        program = self.start("recv", "replay:" + self.file("run.log", recording((0, HALT))) + "?speed=0&loop=1",
                             stdout=write_end)
        os.close(write_end)
        with open(read_end) as pipe:
            self.assertEqual(pipe.readline(), HALT + "\n")
        self.ends(program)
        self.assertEqual(program.err.text, "replaying run.log\n")

    def test_a_replay_ends_it_and_a_cut_one_fails(self):
        whole = recording((0, POSE), (1, HALT))
        self.assertEqual(self.waybill("recv", "replay:" + self.file("a.log", whole))[0], f"{POSE}\n{HALT}\n")
        self.assertIn("after 2 of 3", self.waybill("recv", "replay:a.log", "--count", 3, status=1)[1])
        out, err = self.waybill("recv", "replay:" + self.file("b.log", whole[:-3]), status=1)
        self.assertEqual(out, POSE + "\n")
        self.assertIn("cut", err)

    def test_values_that_are_not_parted_by_the_rule_get_advice(self):
        program = self.start("recv", "tcp-listen://:0?frame=lf")
        with self.connect(program.port()) as peer:
            peer.sendall(b'{"a":1}{"a":2}\n{"a":3}')
        program.err.expect("a second value starts here.*frame=json")
        program.err.expect("JSON without the terminator: try frame=json")


if __name__ == "__main__":
    main()
