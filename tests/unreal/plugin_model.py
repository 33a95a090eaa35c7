"""A model of how the ObjectDeliverer plugin receives, written from its described behaviour. It is not the plugin.

Its TCP loop reads all that is pending, and hands the packet rule as many bytes at a time as the rule wants. What is
left of a read is overwritten by the next.
"""

import fcntl
import select
import socket
import struct
import termios


class Rule:
    def __init__(self) -> None:
        self.messages: list[bytes] = []

    def wanted(self) -> int:
        """0 is any number."""
        return 0

    def take(self, piece: bytes) -> None:
        raise NotImplementedError

    def read(self, pending: bytes) -> None:
        at = 0
        while at < len(pending):
            size = self.wanted() or len(pending) - at
            if size > len(pending) - at:
                return
            self.take(pending[at:at + size])
            at += size


class SizeBody(Rule):
    def __init__(self) -> None:
        super().__init__()
        self.body: int | None = None

    def wanted(self) -> int:
        return 4 if self.body is None else self.body

    def take(self, piece: bytes) -> None:
        if self.body is None:
            self.body = int.from_bytes(piece, "big")
        else:
            self.messages.append(piece)
            self.body = None


class Terminate(Rule):
    def __init__(self, terminator: bytes) -> None:
        super().__init__()
        self.terminator = terminator
        self.rest = b""

    def take(self, piece: bytes) -> None:
        *whole, self.rest = (self.rest + piece).split(self.terminator)
        self.messages += whole


def pending_bytes(peer: socket.socket) -> int:
    return int(struct.unpack("i", fcntl.ioctl(peer, termios.FIONREAD, b"\0" * 4))[0])


def receive(peer: socket.socket, rule: Rule, patience: float) -> list[bytes]:
    """All the messages that the plugin would deliver, once the sender has closed."""
    with peer:
        while select.select([peer], [], [], patience)[0] and (size := pending_bytes(peer)):
            rule.read(peer.recv(size))
    return rule.messages
