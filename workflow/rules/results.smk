rule manifest:
    output:
        OUT / "study.json",
    log:
        OUT / "logs/manifest.log",
    localrule: True
    params:
        text=lambda wildcards: manifest(PLAN, workflow.configfiles),
    message:
        "Recording the study"
    script:
        "../scripts/write_text.py"


rule svm:
    input:
        lambda wildcards: PLAN.svm[wildcards.key].inputs,
    output:
        OUT / "work/svm/{key}.json",
    log:
        OUT / "logs/svm/{key}.log",
    resources:
        mem_mb=request("svm", "mem_mb"),
        runtime=request("svm", "runtime"),
    params:
        order=lambda wildcards: PLAN.svm[wildcards.key].json,
    message:
        "Training an SVM on the labels of {wildcards.key}"
    shell:
        stage("svm")


rule tables:
    input:
        manifest=OUT / "study.json",
        rows=[OUT / f"predictions/{key}.json" for key in PLAN.predictions],
        svm=[OUT / f"work/svm/{key}.json" for key in PLAN.svm],
        tasks=[OUT / f"work/tasks/{key}" for key in PLAN.tasks],
        datasets=[OUT / f"work/datasets/{key}" for key in PLAN.datasets],
    output:
        report(OUT / "tables/scores.csv", category="Tables"),
    log:
        OUT / "logs/tables.log",
    resources:
        mem_mb=request("results", "mem_mb"),
        runtime=request("results", "runtime"),
    params:
        code=code_of("tables"),
    message:
        "Scoring the predictions"
    shell:
        stage("tables", "{input.manifest:q}")


rule figures:
    input:
        manifest=OUT / "study.json",
        scores=OUT / "tables/scores.csv",
    output:
        OUT / "figures/figures.json",
    log:
        OUT / "logs/figures.log",
    resources:
        mem_mb=request("results", "mem_mb"),
        runtime=request("results", "runtime"),
    params:
        code=code_of("figures"),
    message:
        "Drawing the figures"
    shell:
        stage("figures", "{input.manifest:q}")


rule report:
    input:
        manifest=OUT / "study.json",
        figures=OUT / "figures/figures.json",
    output:
        report(OUT / "report.html", category="Report"),
    log:
        OUT / "logs/report.log",
    localrule: True
    params:
        code=code_of("report"),
    message:
        "Writing the report"
    shell:
        stage("report", "{input.manifest:q}")
