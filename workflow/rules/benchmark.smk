rule dataset:
    input:
        order=order("dataset"),
    output:
        directory(OUT / "work/datasets/{key}"),
    log:
        OUT / "logs/datasets/{key}.log",
    # Data come first, so that a fault in them stops the run before hours go to methods.
    priority: 3
    resources:
        mem_mb=RULES.request("dataset", "mem_mb"),
        runtime=RULES.request("dataset", "runtime"),
    shell:
        stage("dataset")


rule tasks:
    input:
        order=order("tasks"),
        data=data("tasks"),
    output:
        directory(OUT / "work/tasks/{key}"),
    log:
        OUT / "logs/tasks/{key}.log",
    priority: 1
    resources:
        mem_mb=RULES.request("tasks", "mem_mb"),
        runtime=RULES.request("tasks", "runtime"),
    shell:
        stage("tasks")


rule predict:
    input:
        order=order("predict"),
        data=data("predict"),
    output:
        OUT / "predictions/{key}.json",
    log:
        OUT / "logs/predictions/{key}.log",
    priority: longest_first
    threads: method_threads
    resources:
        mem_mb=RULES.request("predict", "mem_mb"),
        runtime=RULES.request("predict", "runtime"),
        gpu=method_gpus,
    shell:
        stage("predict")


# Nothing may run beside a timed job, so it takes every core, or a whole node.
rule timed:
    input:
        order=order("predict"),
        data=data("predict"),
    output:
        OUT / "predictions/{key}.timed.json",
    log:
        OUT / "logs/predictions/{key}.log",
    priority: 2
    threads: all_cores
    resources:
        mem_mb=RULES.request("predict", "mem_mb"),
        runtime=RULES.request("predict", "runtime"),
        gpu=method_gpus,
        cpus_per_task=method_threads,
        slurm_extra=f"{RULES.asked.default_resource('slurm_extra')} --exclusive".strip(),
    shell:
        stage("predict")
