from snakemake.utils import min_version

min_version("9.17")


include: "workflow/rules/common.smk"
include: "workflow/rules/benchmark.smk"
include: "workflow/rules/results.smk"


rule all:
    default_target: True
    input:
        OUT / "report.html",
