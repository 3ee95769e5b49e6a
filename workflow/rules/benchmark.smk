rule dataset:
    output:
        directory(OUT / "work/datasets/{key}"),
    log:
        OUT / "logs/datasets/{key}.log",
    # Data come first, so that a fault in them stops the run before hours go to methods.
    priority: 1
    resources:
        mem_mb=request("dataset", "mem_mb"),
        runtime=request("dataset", "runtime"),
    params:
        order=lambda wildcards: PLAN.datasets[wildcards.key].json,
    message:
        "Preparing {wildcards.key}"
    shell:
        stage("dataset")


rule tasks:
    input:
        lambda wildcards: PLAN.tasks[wildcards.key].inputs,
    output:
        directory(OUT / "work/tasks/{key}"),
    log:
        OUT / "logs/tasks/{key}.log",
    priority: 1
    resources:
        mem_mb=request("tasks", "mem_mb"),
        runtime=request("tasks", "runtime"),
    params:
        order=lambda wildcards: PLAN.tasks[wildcards.key].json,
    message:
        "Making the tasks of {wildcards.key}"
    shell:
        stage("tasks")


rule predict:
    input:
        lambda wildcards: PLAN.predictions[wildcards.key].inputs,
    output:
        OUT / "predictions/{key}.json",
    log:
        OUT / "logs/predictions/{key}.log",
    threads: threads_of
    resources:
        mem_mb=request("predict", "mem_mb"),
        runtime=request("predict", "runtime"),
        slurm_extra=lambda wildcards: "--exclusive" if PLAN.predictions[wildcards.key].alone else "",
    params:
        order=lambda wildcards: PLAN.predictions[wildcards.key].json,
    message:
        "Running {wildcards.key}"
    shell:
        stage("predict")
