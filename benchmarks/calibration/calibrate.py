"""Prints the cost model's estimates beside the timings that Huawei publishes, as a Markdown table.

Exits with 1 if the held-out rows miss by more than 20% at the median, or two variants rank the wrong way.
"""

import csv
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
SIMULATED_MEGAHERTZ = 1850
MOST_MEDIAN_ERROR = 0.20
LEAST_RANKED_RATIO = 1.05


@dataclass(frozen=True)
class Row:
    name: str
    role: str
    workload: str
    variant: str
    published_us: float
    estimated_us: float

    @property
    def error(self) -> float:
        return self.estimated_us / self.published_us - 1


def run_program(source: Path) -> dict[str, float]:
    """The estimate of each launch, by the name that the program printed for it."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        options = ["--backend", "sim", "--soc", "Ascend910B1", "--timeout", "600", "--report", str(report)]
        command = [sys.executable, "-m", "hub_kernel_ext.cli", "run", str(source), *options]
        output = subprocess.check_output(command, text=True)
        launches = json.loads(report.read_text())["launches"]
    names = [line.removeprefix("row ") for line in output.splitlines() if line.startswith("row ")]
    return {name: launch["estimated_us"] for name, launch in zip(names, launches, strict=True)}


def estimate_rows() -> list[Row]:
    launches = {name: time for source in sorted(HERE.glob("*.asc")) for name, time in run_program(source).items()}
    rows = []
    with (HERE / "published.csv").open(newline="") as lines:
        for line in csv.DictReader(lines):
            # Some figures cover only a part of the task, or come from a chip with a slower clock.
            time = launches[line["row"]] - (launches[line["baseline"]] if line["baseline"] else 0)
            time *= int(line["scale"]) * SIMULATED_MEGAHERTZ / int(line["megahertz"])
            published = float(line["published_us"])
            rows.append(Row(line["row"], line["role"], line["workload"], line["variant"], published, time))
    return rows


def ranked_pairs(rows: list[Row]) -> list[tuple[Row, Row]]:
    """Variants of one workload that clearly differ on hardware, the quicker first."""
    return [
        (quick, slow)
        for quick, slow in itertools.permutations(rows, 2)
        if quick.workload == slow.workload and slow.published_us > LEAST_RANKED_RATIO * quick.published_us
    ]


def table(rows: list[Row]) -> str:
    lines = ["| Row | Variant | Role | Published (µs) | Estimate (µs) | Error |", "|---|---|---|--:|--:|--:|"]
    for row in rows:
        times = f"{row.published_us:,.1f} | {row.estimated_us:,.1f} | {row.error:+z.1%}"
        lines.append(f"| `{row.name}` | {row.variant} | {row.role} | {times} |")
    return "\n".join(lines)


def main() -> int:
    rows = estimate_rows()
    print(table(rows))
    errors = [abs(row.error) for row in rows if row.role == "held out"]
    median = statistics.median(errors)
    print(f"\nHeld out: {len(errors)} of {len(rows)} rows, median error {median:.1%}, worst {max(errors):.1%}.")
    pairs = ranked_pairs(rows)
    wrong = [(quick, slow) for quick, slow in pairs if quick.estimated_us >= slow.estimated_us]
    print(f"Ranked as on hardware: {len(pairs) - len(wrong)} of {len(pairs)} pairs.")
    for quick, slow in wrong:
        print(f"Ranked wrongly: `{quick.name}` should be quicker than `{slow.name}`.")
    return int(median > MOST_MEDIAN_ERROR or bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
