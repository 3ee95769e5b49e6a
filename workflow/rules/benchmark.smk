rule dataset:
    output:
        directory(OUT / "work/datasets/{key}"),
    log:
        OUT / "logs/datasets/{key}.log",
    # Data come first, so that a fault in them stops the run before hours go to methods.
    priority: 1
    params:
        order=lambda wildcards: PLAN.datasets[wildcards.key].json,
    message:
        "Preparing {wildcards.key}"
    shell:
        "{STAGE} dataset {params.order:q} {output:q} {log:q}"


rule tasks:
    input:
        lambda wildcards: PLAN.tasks[wildcards.key].inputs,
    output:
        directory(OUT / "work/tasks/{key}"),
    log:
        OUT / "logs/tasks/{key}.log",
    priority: 1
    params:
        order=lambda wildcards: PLAN.tasks[wildcards.key].json,
    message:
        "Making the tasks of {wildcards.key}"
    shell:
        "{STAGE} tasks {params.order:q} {output:q} {log:q}"


rule predict:
    input:
        lambda wildcards: PLAN.predictions[wildcards.key].inputs,
    output:
        OUT / "predictions/{key}.json",
    log:
        OUT / "logs/predictions/{key}.log",
    # A timed job takes every core, so that nothing runs beside it. The method still gets one.
    threads: lambda wildcards: workflow.cores if PLAN.predictions[wildcards.key].alone else 1
    params:
        order=lambda wildcards: PLAN.predictions[wildcards.key].json,
    message:
        "Running {wildcards.key}"
    shell:
        "{STAGE} predict {params.order:q} {output:q} {log:q}"
