"""The commands against a real NATS server: none takes from a group what it does not deliver."""

import os
import shutil
import subprocess
import unittest

from support import Case, Stream, main, read_sized, recording, sized

JOBS = [f"[{number}]" for number in range(200)]
needs_full_disk = unittest.skipUnless(os.path.exists("/dev/full"), "there is no /dev/full")


@unittest.skipUnless(shutil.which("nats-server"), "there is no nats-server")
class Nats(Case):
    def setUp(self):
        super().setUp()
        probe = self.start("recv", "nats://:1/subject?prefetch=1")  # A usage error, where there is NATS.
        if probe.wait() != 2:
            self.skipTest(probe.err.text)
        server = subprocess.Popen(["nats-server", "-a", "127.0.0.1", "-p", "-1", "-js", "-sd", self.folder],
                                  stderr=subprocess.PIPE)
        self.addCleanup(server.__exit__, None, None, None)
        self.addCleanup(server.kill)
        host = Stream(server.stderr.fileno()).expect(r"(?s)client connections on (\S+)\n.*Server is ready")[1]
        self.subject = f"nats://{host}/jobs"
        # What is given back must come again without the help of ack_wait.
        self.group = self.subject + "?stream=JOBS&queue=workers&ack_wait=600"

    def give(self, jobs):
        self.waybill("send", self.group, given="".join(jobs))

    def take(self, count):
        return self.waybill("recv", self.group, "--count", count, "--timeout", 20)[0].split()

    def test_a_replay_into_a_group_takes_nothing_from_it(self):
        self.give(JOBS)
        self.waybill("bridge", "replay:" + self.file("run.log", recording((0, "[-1]"), (500, "[-2]"))), self.group)
        self.assertEqual(self.take(202), JOBS + ["[-1]", "[-2]"])

    def test_members_that_follow_one_another_keep_the_order(self):
        self.give(JOBS[:12])
        self.assertEqual([self.take(1)[0] for _ in range(12)], JOBS[:12])

    @needs_full_disk
    def test_what_recv_cannot_print_stays(self):
        self.give(JOBS)
        self.ends(self.start("recv", self.group, stdout=self.keep(open("/dev/full", "wb"))), 1)
        self.assertCountEqual(self.take(200), JOBS)

    def test_recv_fails_on_a_group_that_it_cannot_read(self):
        self.give(JOBS[:2])
        self.take(1)
        err = self.waybill("recv", self.group.replace("/jobs?", "/other?"), status=1)[1]
        self.assertIn("the group workers reads the subject jobs", err)
        self.waybill("bridge", self.group.replace("/jobs?", "/other?"), "record:copy.log", status=1)

    def test_a_stalled_handshake_does_not_outlast_the_timeout(self):
        server, address = self.server()
        program = self.start("recv", address.replace("tcp", "nats") + "/jobs?tls=1", "--count", 1, "--timeout", 1)
        peer = self.accept(server)
        peer.sendall(b'INFO {"proto":1,"tls_required":true,"max_payload":1024}\r\n')
        self.ends(program, 1)

    def test_recv_does_not_filter_a_group(self):
        self.assertIn("--class with queue=", self.waybill("recv", self.group, "--class", "A", status=2)[1])

    def test_send_takes_only_the_replies_that_it_prints(self):
        self.give(JOBS)
        self.assertEqual(self.waybill("send", self.group, "--count", 1, given="[-1]")[0], "[0]\n")
        self.assertCountEqual(self.take(200), JOBS[1:] + ["[-1]"])

    def test_a_bridge_with_no_peer_leaves_all_to_the_group(self):
        self.give(JOBS)
        for other, lasting in [(self.server(listening=False)[1], "refused"), ("tcp-listen://:0", "no peer yet")]:
            program = self.start("bridge", self.group, other)
            program.err.expect(lasting)
            self.assertEqual(self.take(100), JOBS[:100] if lasting == "refused" else JOBS[100:])
            self.assertEqual(program.interrupt(), 0)

    def test_a_bridge_whose_peer_goes_keeps_the_rest_for_the_next_or_the_group(self):
        program = self.start("bridge", self.group, "tcp-listen://:0")
        for count, jobs in enumerate([JOBS[:50], JOBS[50:100]], 1):
            self.give(jobs)
            with self.connect(program.port()) as peer, peer.makefile("rb") as stream:
                self.assertEqual([read_sized(stream).decode() for _ in jobs], jobs)
            program.err.expect(f"(?s)( disconnected.*){{{count}}}")
        self.give(JOBS[100:])
        self.assertEqual(program.interrupt(), 0)
        self.assertIn("forwarded 100 messages", program.err.text)
        self.assertCountEqual(self.take(100), JOBS[100:])

    @needs_full_disk
    def test_what_a_bridge_cannot_record_stays(self):
        self.give(JOBS)
        self.assertIn("forwarded 0 messages", self.waybill("bridge", self.group, "record:/dev/full", status=1)[1])
        self.assertCountEqual(self.take(200), JOBS)

    def test_a_message_that_a_bridge_cannot_frame_costs_only_itself(self):
        self.give([f'["{"x" * 300}"]', "[1]"])
        server, address = self.server()
        program = self.start("bridge", self.group, address + "?frame=size1")
        self.assertEqual(self.reader(self.accept(server)).read(4), sized("[1]")[3:])
        program.err.expect("error: .*size1")

    def test_send_does_not_count_what_others_publish(self):
        program = self.start("send", self.subject)
        program.err.expect("connected")
        self.waybill("send", self.subject, given="".join(JOBS))
        program.type("[1]")
        program.end_input()
        self.ends(program)
        self.assertRegex(program.err.text, "sent 1 message, 3 bytes, 0 errors\n")


if __name__ == "__main__":
    main()
