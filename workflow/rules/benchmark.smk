rule dataset:
    input:
        RULES.inputs("dataset"),
    output:
        directory(OUT / "work/datasets/{key}"),
    log:
        OUT / "logs/datasets/{key}.log",
    # Data come first, so that a fault in them stops the run before hours go to methods.
    priority: 1
    resources:
        mem_mb=RULES.request("dataset", "mem_mb"),
        runtime=RULES.request("dataset", "runtime"),
    params:
        order=RULES.order("dataset"),
    message:
        "Preparing {wildcards.key}"
    shell:
        stage("dataset")


rule tasks:
    input:
        RULES.inputs("tasks"),
    output:
        directory(OUT / "work/tasks/{key}"),
    log:
        OUT / "logs/tasks/{key}.log",
    priority: 1
    resources:
        mem_mb=RULES.request("tasks", "mem_mb"),
        runtime=RULES.request("tasks", "runtime"),
    params:
        order=RULES.order("tasks"),
    message:
        "Making the tasks of {wildcards.key}"
    shell:
        stage("tasks")


rule predict:
    input:
        RULES.inputs("predict"),
    output:
        OUT / "predictions/{key}.json",
    log:
        OUT / "logs/predictions/{key}.log",
    threads: RULES.threads
    resources:
        mem_mb=RULES.request("predict", "mem_mb"),
        runtime=RULES.request("predict", "runtime"),
        gpu=RULES.gpus,
        slurm_extra=RULES.slurm_extra,
    params:
        order=RULES.order("predict"),
        threads=RULES.threads_of_method,
    message:
        "Running {wildcards.key}"
    shell:
        stage("predict", threads="{params.threads}")
