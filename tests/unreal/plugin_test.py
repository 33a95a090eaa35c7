"""Sending to a model of the plugin, in a network of its own whose segments hold 1460 bytes, as Ethernet's do."""

import os
import socket
import subprocess
import sys
import time

from plugin_model import SizeBody, Terminate, receive
from support import PATIENCE, Case, main, sized

FOR_UNREAL = "?dialect=unreal&envelope=never"
SMALL = [b'{"Index":%d,"Name":"%s"}' % (100_000 + index, b"x" * 42) for index in range(20_000)]
LARGE = b'{"Name":"%s"}' % (b"y" * 300_000)
SET_UP = "PATH=$PATH:/sbin; ip link set lo mtu 1500 gso_max_segs 1 up"


class Model(Case):
    def test_size_body_loses_its_place_at_a_split_and_terminate_does_not(self):
        sizes, ends = SizeBody(), Terminate(b"\xfe\xff")
        for rule, wire in (sizes, sized("one", "two", "six")), (ends, b"one\xfe\xfftwo\xfe\xffsix\xfe\xff"):
            rule.read(wire[:9])
            rule.read(wire[9:])
        self.assertEqual((sizes.messages, ends.messages), ([b"one"], [b"one", b"two", b"six"]))


class Plugin(Case):
    def send(self, options, messages):
        server, address = self.server()
        server.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 20_000)
        self.file("messages.jsonl", b"\n".join(messages))
        sender = self.start("send", address + options, "messages.jsonl")
        peer = self.accept(server)
        self.assertLessEqual(peer.getsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG), 1460)
        return sender, peer

    def test_every_small_message_arrives_under_size_body(self):
        sender, peer = self.send(FOR_UNREAL, SMALL)
        self.assertTrue(receive(peer, SizeBody(), PATIENCE) == SMALL)
        self.ends(sender)
        self.assertNotIn("segment", sender.err.text)

    def test_they_arrive_after_the_plugin_has_let_its_window_fill(self):
        sender, peer = self.send(FOR_UNREAL, SMALL)
        # After 200 ms, the system would fill the last of the window with a part of a segment.
        peer.recv(1, socket.MSG_PEEK)
        time.sleep(1)
        self.assertTrue(receive(peer, SizeBody(), PATIENCE) == SMALL)
        self.ends(sender)

    def test_large_messages_arrive_under_terminate(self):
        messages = [SMALL[0], LARGE, SMALL[1], LARGE, *SMALL[:500]]
        sender, peer = self.send(FOR_UNREAL + "&frame=end:FEFF", messages)
        self.assertTrue(receive(peer, Terminate(b"\xfe\xff"), PATIENCE) == messages)
        self.ends(sender)
        self.assertNotIn("segment", sender.err.text)

    def test_one_event_says_that_size_body_loses_them(self):
        sender, peer = self.send(FOR_UNREAL, [SMALL[0], LARGE, LARGE])
        self.assertNotIn(LARGE, receive(peer, SizeBody(), PATIENCE))
        sender.wait()
        self.assertEqual(sender.err.text.count("does not fit one TCP segment"), 1, sender.err.text)
        self.assertIn("frame=end:FEFF", sender.err.text)


if __name__ == "__main__":
    if "IN_OWN_NETWORK" in os.environ:
        main()
    unshare = ["unshare", "--net", "--map-root-user", "sh", "-c"]
    if subprocess.run([*unshare, SET_UP]).returncode != 0:
        print("skipped: this needs network namespaces and the ip program")
        sys.exit(77)
    sys.exit(subprocess.run([*unshare, SET_UP + ' && exec "$@"', "sh", sys.executable, "-B", *sys.argv],
                            env={**os.environ, "IN_OWN_NETWORK": "1"}).returncode)
