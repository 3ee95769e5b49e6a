"""What a stage wrote, so that a missing, changed or outdated file is noticed.

Tables, figures and the report keep their names, so their receipts also say what they came from.
"""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from annobench.bench.plan.orders import ResultsOrder
from annobench.support.files import SCRATCH_PREFIX, write_json
from annobench.support.hashes import content_hash
from annobench.support.naming import digest
from annobench.support.schema import Section

_FOLDER, _SEAL = ".receipts", ".hashes.json"
_FORMAT_1_TABLES = Path(__file__).with_name("format-1-tables.txt")


class Receipt(Section):
    key: str = ""  # of the order; empty while the files are being replaced
    inputs: list[str] = []  # like `files`, within the outdir
    inputs_digest: str = ""
    files: dict[str, str] = {}  # with their hashes

    @classmethod
    def read(cls, outdir: Path, stage: str) -> Self:
        with suppress(OSError, ValueError):
            return cls.model_validate_json((outdir / _FOLDER / f"{stage}.json").read_bytes())
        return cls(files=dict.fromkeys(_files_of_format_1(outdir, stage), ""))

    def write(self, outdir: Path, stage: str) -> None:
        write_json(self.model_dump(), outdir / _FOLDER / f"{stage}.json", indent=1)

    def holds_for(self, order: ResultsOrder) -> bool:
        return (
            self.key == order.key
            and self.files == _hashes(order, self.files)
            and self.inputs_digest == digest(_hashes(order, self.inputs))
        )


def _hashes(order: ResultsOrder, names: Iterable[str]) -> dict[str, str]:
    paths = {name: order.outdir / name for name in names}
    return {name: content_hash(path, order.cache) for name, path in paths.items() if path.is_file()}


def _files_of_format_1(outdir: Path, stage: str) -> list[str]:
    """Format 1 had no receipts: always the same tables, and a list of the figures drawn."""
    with suppress(OSError, ValueError):
        drawn = json.loads((outdir / "figures" / ".drawn.json").read_bytes())
        figures = [f"figures/{name}.{suffix}" for name in drawn for suffix in ("png", "pdf")]
        return {
            "tables": [f"tables/{name}" for name in _FORMAT_1_TABLES.read_text().split()],
            "figures": [*figures, "figures/.drawn.json"],
        }.get(stage, [])
    return []


@contextmanager
def publishing(order: ResultsOrder, stage: str, output: Path, inputs: list[str]) -> Iterator[Path]:
    """Yield an empty folder. Its files then go beside `output`, in place of the stage's last ones.

    A file that the stage never wrote stays.
    """
    scratch = order.outdir / _FOLDER / f"{SCRATCH_PREFIX}{stage}"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    inputs_digest = digest(_hashes(order, inputs))
    try:
        yield scratch
        order.check_sources()
        made = {
            str(output.parent.relative_to(order.outdir) / path.relative_to(scratch)): path
            for path in sorted(scratch.rglob("*"))
            if path.is_file()
        }
        earlier = Receipt.read(order.outdir, stage).files
        # Noted first, so that a kill leaves no file of ours unaccounted for.
        Receipt(files=earlier | dict.fromkeys(made, "")).write(order.outdir, stage)
        for name in earlier.keys() - made.keys():
            if (path := order.outdir / name).resolve().is_relative_to(output.parent.resolve()):
                path.unlink(missing_ok=True)
        for name, path in made.items():
            (order.outdir / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, order.outdir / name)
        files = _hashes(order, made)
        receipt = Receipt(key=order.key, inputs=inputs, inputs_digest=inputs_digest, files=files)
        receipt.write(order.outdir, stage)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def published(outdir: Path, stage: str) -> list[str]:
    return list(Receipt.read(outdir, stage).files)


def seal(folder: Path, cache: Path) -> None:
    """Notes the hashes of a finished folder's files."""
    write_json(_folder_hashes(folder, cache), folder / _SEAL)


def is_sealed(folder: Path, cache: Path) -> bool:
    return json.loads((folder / _SEAL).read_bytes()) == _folder_hashes(folder, cache)


def _folder_hashes(folder: Path, cache: Path) -> dict[str, str]:
    return {path.name: content_hash(path, cache) for path in folder.glob("[!.]*")}
