"""`annobench annotate`: one method on one or more samples, on every core."""

import re
import signal
import sys
from argparse import Namespace
from pathlib import Path

from annobench.annotation.choosing import choose_labeller
from annobench.annotation.labelling import Annotation, Labeller
from annobench.annotation.own_outputs import check_replaceable, remember_as_ours
from annobench.annotation.writing import write_annotation
from annobench.bench.config.study import Study
from annobench.cli.messages import describe_query, describe_references, show_result, tell
from annobench.cli.options import params_from, study_from
from annobench.errors import InputError, offering
from annobench.reference.model import read_model
from annobench.support.files import clear_abandoned

_OPTIONS = {
    name: f"--{name.replace('_', '-')}"
    for name in ("reference", "model", "markers", "layer", "reference_layer", "orientation")
}
_SUFFIX = re.compile(r"(?i)\.(h5ad|h5|zarr|loom|csv|tsv|txt|tab|mtx|rds|rdata|rda)(\.gz)?$")
_CELL_RANGER = re.compile(r"outs|count|matrix|(sample_)?(filtered|raw)_(feature|gene)_bc_matri\w+")


def main(arguments: Namespace) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a partial file is removed
    study = study_from(arguments.configfile)
    samples = _named(arguments.query)
    outputs = _outputs(arguments.out, list(samples))
    _check_files(arguments, study, list(outputs.values()))
    with offering(**_OPTIONS):
        labeller = choose_labeller(
            study,
            method=arguments.method,
            params=params_from(arguments.param),
            references=arguments.reference,
            model=arguments.model and read_model(arguments.model),
            markers=arguments.markers,
            label=arguments.label,
            reference_layer=arguments.reference_layer,
            species=arguments.species,
            seed=arguments.seed,
        )
        report, failed = None, list[str]()
        if arguments.report:
            from annobench.annotation.report import Report

            report = Report(labeller, len(samples))
        for number, (name, path) in enumerate(samples.items()):
            try:
                annotation = _label(labeller, path, arguments)
                _say(labeller, annotation, path, len(samples) > 1, is_first=number == len(failed))
                tell(write_annotation(annotation, path, outputs[name], study.cache))
            except Exception as error:
                if len(samples) == 1:
                    raise
                print(f"Error in {name}: {error}", file=sys.stderr)
                failed.append(name)
                if report:
                    report.failures[name] = str(error)
                continue
            remember_as_ours(outputs[name], study.cache)
            show_result(annotation)
            if report:
                report.add(name, annotation)
    if report and len(failed) < len(samples):
        report.write(arguments.report)
        remember_as_ours(arguments.report, study.cache)
        print(f"Report: {arguments.report}")
    if failed:
        raise InputError(f"{len(failed)} of {len(samples)} samples failed: {', '.join(failed)}")


def _label(labeller: Labeller, path: Path, arguments: Namespace) -> Annotation:
    if not path.exists():
        raise InputError(f"--query: no such file: {path}")
    return labeller.label_file(path, arguments.layer, arguments.orientation)


def _say(
    labeller: Labeller, annotation: Annotation, path: Path, is_one_of_many: bool, is_first: bool
) -> None:
    record = annotation.record
    heading = [f"{path}:"] * is_one_of_many + [record.get("misfit", "")]
    if any(heading):
        print("\n" * (not is_first) + " ".join(heading).strip(), flush=True)
    if labeller.model and is_first:
        describe_references(labeller.model)
    describe_query(path, record)
    said = [record.get("misfit"), *([] if is_first else labeller.notes)]
    tell([note for note in record["notes"] if note not in said])


def _named(queries: list[Path]) -> dict[str, Path]:
    """By the file's name, or by its folders where that tells the samples apart."""
    paths = list({path.resolve(): path for path in queries}.values())
    parts = [
        [*path.absolute().parent.parts[1:], _SUFFIX.sub("", path.absolute().name)] for path in paths
    ]
    telling = [[part for part in one if not _CELL_RANGER.fullmatch(part)] or one for one in parts]
    for candidates in (parts, telling):
        for depth in range(1, 2 if candidates is parts else max(map(len, telling)) + 1):
            names = ["-".join(one[-depth:]) for one in candidates]
            if len({name.casefold() for name in names}) == len(paths):
                return dict(zip(names, paths, strict=True))
    raise InputError("two --query files differ only in their endings, so their results would clash")


def _outputs(out: Path, samples: list[str]) -> dict[str, Path]:
    is_file = out.suffix in (".csv", ".h5ad") and not out.is_dir()
    if is_file and len(samples) > 1:
        raise InputError(f"--out must be a folder for {len(samples)} samples, and {out} is a file")
    if not is_file and not out.is_dir() and (out.exists() or (out.suffix and len(samples) == 1)):
        raise InputError(f"--out must end in .csv or .h5ad, or be a folder: {out}")
    return {name: out if is_file else out / f"{name}.csv" for name in samples}


def _check_files(arguments: Namespace, study: Study, outputs: list[Path]) -> None:
    references: list[Path] = []
    for given in arguments.reference:
        dataset = study.datasets.get(str(given))
        references += dataset.input_files() if dataset else [given]
    inputs = [("markers", arguments.markers), ("model", arguments.model)]
    inputs += [("reference", path) for path in references]
    # One of several samples that is missing fails alone.
    inputs += [("query", one) for one in arguments.query if one.exists() or not arguments.query[1:]]
    written = [("--out", path) for path in outputs]
    if arguments.report:
        if arguments.report.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"--report must end in .html: {arguments.report}")
        written.append(("--report", arguments.report))
    for kind, path in inputs:
        if path and not path.exists():
            raise InputError(f"--{kind}: no such file: {path}")
        for option, out in written:
            if path and out.exists() and out.samefile(path):
                raise InputError(f"{option} would overwrite the {kind}; choose another name")
    for option, out in written:
        check_replaceable(out, study.cache, option)
        clear_abandoned(out.parent)
