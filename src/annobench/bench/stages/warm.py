"""A process that imports the heavy libraries once, and forks for each local job.

Importing takes longer than most jobs. The job's own process only waits, and stands for the fork:
when either ends, so does the other. `plan.workflow` opens the socket; without it, jobs run alone.
"""

import fcntl
import gc
import json
import os
import signal
import socket
import struct
import sys
from contextlib import suppress
from importlib import import_module

ADDRESS = "ANNOBENCH_WARM"


def hand_over(arguments: list[str]) -> None:
    """Exits with the job's code, or returns if the job is to run here."""
    # Libraries fix their number of threads on import.
    if ADDRESS not in os.environ or os.environ.get("ANNOBENCH_THREADS", "1") != "1":
        return
    with socket.socket(socket.AF_UNIX) as server:
        try:
            server.connect(f"\0{os.environ[ADDRESS]}")
            socket.send_fds(server, [b"."], [0, 1, 2])
            server.sendall(json.dumps([arguments, dict(os.environ)]).encode() + b"\n")
            if not server.recv(1):
                return
        except OSError:
            return
        code = server.recv(1)
    sys.exit(code[0] if code else "Error: a job was killed; the system may be out of memory.")


def serve(listener: socket.socket, modules: list[str]) -> None:
    import_module("annobench.support.caches").redirect_library_caches()
    gc.disable()
    for name in ("bench.stages.job", "bench.stages.predict", *modules):
        import_module(f"annobench.{name}")
    if orthologues := sys.modules.get("annobench.genes.orthologues"):
        for species in ("human", "mouse"):  # or every run would read their table
            orthologues.own_symbols(species)
    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        with listener.accept()[0] as client:
            _, user, _ = struct.unpack(
                "3i", client.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
            )
            if user == os.getuid() and not os.fork():
                listener.close()
                try:
                    _work(client)
                finally:
                    os._exit(0)


def _work(client: socket.socket) -> None:
    from annobench.bench.stages.job import main

    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for number, descriptor in enumerate(socket.recv_fds(client, 1, 3)[1]):
        os.dup2(descriptor, number)
        os.close(descriptor)
    with client.makefile("rb") as stream:
        arguments, environment = json.loads(stream.readline())
    os.environ.update(environment)
    import_module("annobench.support.caches").redirect_library_caches()
    # The client sends no more, so the next event is its end, and SIGIO then ends this process.
    fcntl.fcntl(client, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(client, fcntl.F_SETFL, os.O_ASYNC)
    client.sendall(b".")
    os.register_at_fork(after_in_child=client.close)
    try:
        main(*arguments)
        code = 0
    except SystemExit as stop:
        code = stop.code if isinstance(stop.code, int) else 1
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    client.sendall(bytes([code]))


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2:])
