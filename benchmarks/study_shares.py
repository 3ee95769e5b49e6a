"""Where the time of a finished study went.

    annobench run --cores 2 && python benchmarks/study_shares.py results

The study must have run from nothing, in one go. A job's time is from Snakemake's log, a method's is
`method_s` in the stored records, and a draw's is from the log of the job that made it.
"""

import json
import re
import sys
from collections import Counter
from datetime import datetime
from pathlib import Path

WORK_OF_RULE = {
    "dataset": "Simulating and preparing data",
    "tasks": "Tasks that are made apart, as Seurat's alignment is",
    "predict": "Around the runs, and starting their jobs",
    "timed": "Around the runs, and starting their jobs",
}
THE_REST = "Analyses, tables, figures and the report"


def job_seconds(log: Path) -> tuple[Counter[str], float]:
    """For each rule, and from the first job to the last."""
    seconds, started, times = Counter[str](), {}, []
    for line in log.read_text().splitlines():
        if re.fullmatch(r"\[\w+ \w+ +\d+ [\d:]+ \d+\]", line):
            times.append(datetime.strptime(line, "[%a %b %d %H:%M:%S %Y]").timestamp())
        elif found := re.match(r"(?:Job| +jobid:) (\d+)", line):
            started[found[1]] = times[-1]
        elif found := re.match(r"Finished jobid: (\d+) \(Rule: (\w+)\)", line):
            seconds[found[2]] += times[-1] - started.get(found[1], times[-1])
    return seconds, times[-1] - times[0]


def main(outdir: Path) -> None:
    by_rule, wall = job_seconds(outdir / "logs/snakemake.log")
    work, methods = Counter[str](), Counter[str]()
    for rule, seconds in by_rule.items():
        work[WORK_OF_RULE.get(rule, THE_REST)] += seconds
    files = json.loads((outdir / "study.json").read_bytes())["rows"]
    runs = [run for file in files for run in json.loads((outdir / file).read_bytes())["rows"]]
    for run in runs:
        methods[run["method"]] += run.get("method_s") or 0
    logs = (log.read_text(errors="replace") for log in outdir.glob("logs/predictions/*.log"))
    drawing = sum(float(one) for log in logs for one in re.findall(r"Drew .* in ([\d.]+) s", log))
    work["The methods"] = methods.total()
    work[WORK_OF_RULE["dataset"]] += drawing
    work[WORK_OF_RULE["predict"]] -= drawing + methods.total()
    size = sum(path.stat().st_size for path in outdir.rglob("*") if path.is_file())
    print(f"{len(runs):,} runs in {wall:.0f} s, with {size / 1e9:.2f} GB on disk.")
    for heading, parts in (("Jobs", work), ("Methods", methods)):
        print(f"\n{heading}: {parts.total():.0f} s")
        for name, seconds in parts.most_common(12):
            print(f"{seconds:6.0f} s {seconds / parts.total():4.0%}  {name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
