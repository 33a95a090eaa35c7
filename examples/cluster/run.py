"""Runs the cluster example on three NATS nodes while they fail in several ways, and checks every job."""
import argparse
import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

NODES = 3
PATIENCE_SECONDS = 180
OUTAGE_SECONDS = 3.5  # Long enough for a sender to repeat its messages, and too short for a leader to step down.


@dataclass
class Process:
    child: subprocess.Popen[bytes]
    output: Path

    def numbers(self) -> list[int]:
        """The whole lines that it has printed."""
        return [int(line) for line in self.output.read_bytes().split(b"\n")[:-1]]


class Cluster:
    """Everything runs on loopback, in a temporary folder, and ends with the stack."""

    def __init__(self, stack: contextlib.ExitStack, server: str) -> None:
        self.stack = stack
        self.server = server
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="waybill-cluster-")))
        ports = free_ports(3 * NODES)
        self.clients, self.routes, self.monitors = ports[0::3], ports[1::3], ports[2::3]
        self.nodes = [self.start_node(index) for index in range(NODES)]

    def start(self, name: str, *words: str) -> Process:
        output = self.folder / f"{name}.txt"
        with output.open("wb") as file:
            child = subprocess.Popen(words, stdout=file)
        self.stack.callback(child.wait)
        self.stack.callback(child.kill)
        return Process(child, output)

    def start_node(self, index: int) -> Process:
        name = f"node{index}"
        return self.start(
            name, self.server, "--name", name, "--addr", "127.0.0.1", "--port", str(self.clients[index]),
            "--http_port", str(self.monitors[index]), "--jetstream", "--store_dir", str(self.folder / name),
            "--log", str(self.folder / f"{name}.log"), "--cluster_name", "example",
            "--cluster", f"nats://127.0.0.1:{self.routes[index]}",
            "--routes", ",".join(f"nats://127.0.0.1:{port}" for port in self.routes))

    def report(self, index: int = 0) -> Any:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://127.0.0.1:{self.monitors[index]}/jsz?streams=true", timeout=10) as answer:
            return json.load(answer)

    def is_ready(self) -> bool:
        try:
            return all(self.report(index).get("meta_cluster", {}).get("leader") for index in range(NODES))
        except OSError:
            return False

    def stream_leader(self) -> int:
        placement = self.report()["account_details"][0]["stream_detail"][0]["cluster"]
        if len(placement["replicas"]) != NODES - 1:
            sys.exit("the stream is not on every node")
        return int(placement["leader"].removeprefix("node"))

    def address(self) -> str:
        return "nats://" + ",".join(f"127.0.0.1:{port}" for port in self.clients) + "/jobs?stream=JOBS&queue=workers"


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        ports = [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]
    return ports


def wait_for(what: str, done: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not done():
        if time.monotonic() > deadline:
            sys.exit(f"gave up waiting for {what}")
        time.sleep(0.02)


def kill_leader(cluster: Cluster, leader: int) -> None:
    """The stream's leader is killed."""
    cluster.nodes[leader].child.kill()


def pause_followers(cluster: Cluster, leader: int) -> None:
    """Both followers stand still for a while."""
    followers = [node.child for index, node in enumerate(cluster.nodes) if index != leader]
    for follower in followers:
        follower.send_signal(signal.SIGSTOP)
    time.sleep(OUTAGE_SECONDS)
    for follower in followers:
        follower.send_signal(signal.SIGCONT)


def lose_quorum(cluster: Cluster, leader: int) -> None:
    """Both followers are killed, and then the leader, with what only it holds. The followers start again."""
    followers = [index for index in range(NODES) if index != leader]
    for index in followers:
        cluster.nodes[index].child.kill()
    time.sleep(OUTAGE_SECONDS)
    cluster.nodes[leader].child.kill()
    for index in followers:
        cluster.nodes[index] = cluster.start_node(index)


FAULTS = {"leader": kill_leader, "pause": pause_followers, "quorum": lose_quorum}


def run(cluster: Cluster, fault: Callable[[Cluster, int], None], program: str, jobs: int, worker_count: int) -> None:
    wait_for("the nodes to choose a leader", cluster.is_ready)
    print(f"{NODES} nodes are up: {cluster.address()}")
    started = time.monotonic()
    workers = [cluster.start(f"worker{index}", program, "work", cluster.address()) for index in range(worker_count)]
    sender = cluster.start("sender", program, "send", cluster.address(), str(jobs))

    def done() -> list[int]:
        return [number for worker in workers for number in worker.numbers()]

    wait_for("the work to begin", lambda: len(done()) >= jobs // 10 and sender.numbers())
    busiest = max(workers, key=lambda worker: len(worker.numbers()))
    print(f"With {sender.numbers()[-1]:,} jobs stored and {len(done()):,} done, {busiest.output.stem} is killed. "
          f"{fault.__doc__}")
    busiest.child.kill()
    fault(cluster, cluster.stream_leader())

    if sender.child.wait() != 0:
        sys.exit("the sender failed")
    wait_for("the last jobs", lambda: set(done()) == set(range(1, jobs + 1)))
    for worker in workers:
        print(f"  {worker.output.stem}: {len(worker.numbers()):,} jobs")
    print(f"All {jobs:,} jobs were done in {time.monotonic() - started:.1f} s: none missing, "
          f"{len(done()) - jobs:,} done twice")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built example")
    parser.add_argument("--jobs", type=int, default=100_000)
    parser.add_argument("--workers", type=int, default=3, choices=range(2, 65), metavar="2..64")
    parser.add_argument("--server", default="nats-server", help="the nats-server to run")
    parser.add_argument("--fault", action="append", choices=FAULTS, help="each in turn, if none is given")
    arguments = parser.parse_args()
    server = shutil.which(arguments.server, path=os.environ["PATH"] + ":/usr/sbin")
    if not server:
        sys.exit(f"there is no program {arguments.server}")
    subprocess.run([server, "--version"], check=True)
    for fault in arguments.fault or FAULTS:
        with contextlib.ExitStack() as stack:
            run(Cluster(stack, server), FAULTS[fault], arguments.program, arguments.jobs, arguments.workers)


if __name__ == "__main__":
    main()
