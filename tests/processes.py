"""Studies that are started to be killed, and what they leave running."""

import multiprocessing
import os
import signal
import time
from contextlib import suppress

import psutil
from toy import run_study


def start_in_a_fork(folder, config):
    """In a session of its own, as from a terminal, and with nothing to import."""

    def run():
        os.setsid()
        os.chdir(folder)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        run_study(config)

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    return process


def processes_in(folder):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.pid != os.getpid() and process.cwd() == str(folder):
                found.append(process.cmdline())
    return found


def eventually(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()
