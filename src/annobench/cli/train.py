"""`annobench train`: references in, a saved model out."""

import signal
from argparse import Namespace

from annobench.annotation.own_outputs import check_apart
from annobench.cli.messages import describe_references, tell
from annobench.cli.options import OPTIONS, config_from, params_from, references_from
from annobench.errors import InputError, offering
from annobench.reference.model import check_replaceable
from annobench.reference.training import train_model
from annobench.settings import load_settings


def main(given: Namespace) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a partial file is removed
    if not given.reference:
        raise InputError("train needs a labelled --reference")
    with offering(**OPTIONS | {"layer": "--reference-layer"}):
        settings, references = load_settings(config_from(given.configfile)), references_from(given)
        inputs = [("reference", path) for path in references.input_files(settings)]
        check_apart(given.out, inputs, "--out")
        check_replaceable(given.out)
        method = given.method or "adaptive"
        model = train_model(settings, references, method, params_from(given.param))
    describe_references(model)
    tell(model.notes)
    model.save(given.out)
    print(f"Saved a model of {len(model.types):,} types for {model.method}: {given.out}")
