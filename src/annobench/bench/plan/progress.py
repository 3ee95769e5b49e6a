"""How far a run has come. Jobs add lines to one file, wherever they run, and a display reads it."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path

PROGRESS_FILE = "logs/progress.jsonl"
WATCHED = "ANNOBENCH_WATCHED"  # set where a display reads Snakemake's output
RETRY_FAILED = "ANNOBENCH_RETRY_FAILED"
PLANNED, STARTED = "annobench has planned: ", "annobench has started: "


def announce(what: str, outdir: Path) -> None:
    if WATCHED in os.environ:
        print(f"{what}{outdir}", file=sys.stderr, flush=True)


def start_progress(outdir: Path, work: dict[str, float]) -> None:
    """`work` has the output of each job that will run, and its share of the whole in any unit."""
    (outdir / PROGRESS_FILE).parent.mkdir(exist_ok=True)
    (outdir / PROGRESS_FILE).write_text(json.dumps({"work": work}) + "\n")


def note_progress(outdir: Path, output: Path, share_done: float) -> None:
    _append(outdir, {"done": {str(output): share_done}})


def say(outdir: Path, text: str) -> None:
    """To the user, whether they started Snakemake or `annobench run`."""
    print(text, file=sys.stderr)
    _append(outdir, {"say": text})


def _append(outdir: Path, entry: dict[str, object]) -> None:
    with suppress(OSError), (outdir / PROGRESS_FILE).open("a") as stream:
        stream.write(json.dumps(entry) + "\n")


class Progress:
    def __init__(self, outdir: Path) -> None:
        self._path, self._position = outdir / PROGRESS_FILE, 0
        self._work: dict[str, float] = {}
        self._done: dict[str, float] = {}
        self.said: list[str] = []

    def update(self) -> None:
        with suppress(OSError), self._path.open("rb") as stream:
            stream.seek(self._position)
            whole_lines = stream.read().rpartition(b"\n")[0]
            self._position += len(whole_lines)
            for line in whole_lines.splitlines():
                with suppress(ValueError, AttributeError):  # network disks can mix two jobs' lines
                    entry = json.loads(line)
                    self._work |= entry.get("work", {})
                    self._done |= entry.get("done", {})
                    self.said += [entry["say"]] if "say" in entry else []

    @property
    def share_done(self) -> float:
        done = sum(self._work.get(output, 0) * share for output, share in self._done.items())
        return done / max(1, sum(self._work.values()))

    @property
    def jobs(self) -> str:
        return f"{sum(share == 1 for share in self._done.values()):,} of {len(self._work):,} jobs"
