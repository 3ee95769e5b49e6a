rule manifest:
    input:
        RULES.inputs("manifest"),
    output:
        OUT / "study.json",
    log:
        OUT / "logs/manifest.log",
    localrule: True
    params:
        order=RULES.order("manifest"),
    message:
        "Recording the study"
    shell:
        stage("manifest")


rule analysis:
    input:
        RULES.inputs("analysis"),
    output:
        OUT / "work/analyses/{key}.json",
    log:
        OUT / "logs/analyses/{key}.log",
    resources:
        mem_mb=RULES.request("analysis", "mem_mb"),
        runtime=RULES.request("analysis", "runtime"),
    params:
        order=RULES.order("analysis"),
    message:
        "Analysing the labels: {wildcards.key}"
    shell:
        stage("analysis")


rule tables:
    input:
        RULES.inputs("tables"),
    output:
        report(OUT / "tables/scores.csv", category="Tables"),
    log:
        OUT / "logs/tables.log",
    resources:
        mem_mb=RULES.request("tables", "mem_mb"),
        runtime=RULES.request("tables", "runtime"),
    params:
        order=RULES.order("tables"),
    message:
        "Scoring the predictions"
    shell:
        stage("tables")


rule figures:
    input:
        RULES.inputs("figures"),
    output:
        OUT / "figures/figures.json",
    log:
        OUT / "logs/figures.log",
    resources:
        mem_mb=RULES.request("figures", "mem_mb"),
        runtime=RULES.request("figures", "runtime"),
    params:
        order=RULES.order("figures"),
    message:
        "Drawing the figures"
    shell:
        stage("figures")


rule report:
    input:
        RULES.inputs("report"),
    output:
        report(OUT / "report.html", category="Report"),
    log:
        OUT / "logs/report.log",
    localrule: True
    params:
        order=RULES.order("report"),
    message:
        "Writing the report"
    shell:
        stage("report")
