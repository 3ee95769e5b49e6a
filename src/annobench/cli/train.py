"""`annobench train`: references in, a saved model out."""

import signal
from argparse import Namespace

from annobench.annotation.own_outputs import check_replaceable, remember_as_ours
from annobench.cli.messages import describe_references, tell
from annobench.cli.options import params_from, study_from
from annobench.errors import InputError, offering
from annobench.reference.training import DEFAULT_METHODS, train_model


def main(arguments: Namespace) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a partial file is removed
    if not arguments.reference:
        raise InputError("train needs a labelled --reference")
    study = study_from(arguments.configfile)
    if arguments.out.exists() and any(
        path.exists() and path.samefile(arguments.out) for path in arguments.reference
    ):
        raise InputError("--out would overwrite the reference; choose another name")
    check_replaceable(arguments.out, study.cache)
    with offering(layer="--reference-layer"):
        model = train_model(
            study,
            arguments.reference,
            method=arguments.method or DEFAULT_METHODS["reference"],
            params=params_from(arguments.param),
            label=arguments.label,
            layer=arguments.reference_layer,
        )
    describe_references(model)
    tell(model.notes)
    model.save(arguments.out)
    remember_as_ours(arguments.out, study.cache)
    print(f"Saved a model of {len(model.types):,} types for {model.method}: {arguments.out}")
