"""Prints the cost model's estimates beside the timings that Huawei publishes, as a Markdown table.

They are those of Atlas A2, or with the argument Ascend950, of that chip.
Exits with 1 if a row misses by more than 20%, the median by more than 10%, or two rows rank the wrong way.
"""

import csv
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
MOST_ERROR = 0.20
MOST_MEDIAN_ERROR = 0.10
LEAST_RANKED_RATIO = 1.10
_SAME_PREDICTION = 0.002


@dataclass(frozen=True)
class Chip:
    soc: str
    megahertz: int
    folder: Path  # of its published.csv and its programs


A2 = Chip("Ascend910B1", 1850, HERE)
ASCEND_950 = Chip("Ascend950", 1650, HERE / "ascend950")


@dataclass(frozen=True)
class Row:
    name: str
    family: str  # its kernels are in FAMILY.asc
    variant: str
    published_us: float
    estimated_us: float

    @property
    def error(self) -> float:
        return self.estimated_us / self.published_us - 1


def published(chip: Chip = A2) -> list[dict[str, str]]:
    with (chip.folder / "published.csv").open(newline="") as lines:
        return list(csv.DictReader(lines))


def families(chip: Chip = A2) -> list[str]:
    return list(dict.fromkeys(line["family"] for line in published(chip)))


def estimate_family(family: str, constants: Mapping[str, float] | None = None, chip: Chip = A2) -> list[Row]:
    """`constants` take the place of the chip's own."""
    launches, rows = _run_program(chip.folder / f"{family}.asc", constants or {}, chip.soc), []
    for line in published(chip):
        if line["family"] == family:
            # Some figures cover only a part of the task, or come from a chip with a slower clock.
            time = launches[line["row"]] - (launches[line["baseline"]] if line["baseline"] else 0)
            time *= int(line["scale"]) * chip.megahertz / int(line["megahertz"])
            rows.append(Row(line["row"], family, line["variant"], float(line["published_us"]), time))
    return rows


def _run_program(source: Path, constants: Mapping[str, float], soc: str) -> dict[str, float]:
    """The estimate of each launch, by the name that the program printed for it."""
    changes = "".join(f"cost.{name}={value}\n" for name, value in constants.items())
    environment = os.environ | {"ASCENDC_SIM_ONLY_ESTIMATES": "1", "ASCENDC_SIM_CHIP_CHANGES": changes}
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        options = ["--backend", "sim", "--soc", soc, "--timeout", "600", "--report", str(report)]
        command = [sys.executable, "-m", "hub_kernel_ext.cli", "run", str(source), *options]
        output = subprocess.check_output(command, text=True, env=environment)
        launches = json.loads(report.read_text())["launches"]
    names = [line.removeprefix("row ") for line in output.splitlines() if line.startswith("row ")]
    return {name: launch["estimated_us"] for name, launch in zip(names, launches, strict=True)}


def estimate_rows(chip: Chip = A2) -> list[Row]:
    return [row for family in families(chip) for row in estimate_family(family, chip=chip)]


def distinct(rows: Iterable[Row]) -> list[Row]:
    """Rows of a family that get the same estimate count once, as the one that misses most."""
    kept: list[Row] = []
    for row in sorted(rows, key=lambda row: -abs(row.error)):
        rivals = (other.estimated_us for other in kept if other.family == row.family)
        if all(abs(estimate / row.estimated_us - 1) > _SAME_PREDICTION for estimate in rivals):
            kept.append(row)
    return kept


def median_error(rows: Iterable[Row]) -> float:
    return statistics.median(abs(row.error) for row in distinct(rows))


def ranked_pairs(rows: list[Row]) -> list[tuple[Row, Row]]:
    """Any two rows that clearly differ on hardware, the quicker first."""
    pairs = itertools.permutations(rows, 2)
    return [(quick, slow) for quick, slow in pairs if slow.published_us > LEAST_RANKED_RATIO * quick.published_us]


def misranked(rows: list[Row]) -> list[tuple[str, str]]:
    return [(quick.name, slow.name) for quick, slow in ranked_pairs(rows) if quick.estimated_us >= slow.estimated_us]


def table(rows: list[Row]) -> str:
    lines = ["| Row | Variant | Published (µs) | Estimate (µs) | Error |", "|---|---|--:|--:|--:|"]
    for row in rows:
        times = f"{row.published_us:,.1f} | {row.estimated_us:,.1f} | {row.error:+z.1%}"
        lines.append(f"| `{row.name}` | {row.variant} | {times} |")
    return "\n".join(lines)


def main() -> int:
    rows = estimate_rows(ASCEND_950 if sys.argv[1:] == [ASCEND_950.soc] else A2)
    print(table(rows))
    median, worst, wrong = median_error(rows), max(abs(row.error) for row in rows), misranked(rows)
    print(f"\n{len(rows)} rows, {len(distinct(rows))} distinct: median error {median:.1%}, worst {worst:.1%}.")
    print(f"Ranked as on hardware: {len(ranked_pairs(rows)) - len(wrong)} of {len(ranked_pairs(rows))} pairs.")
    for quick, slow in wrong:
        print(f"Ranked wrongly: `{quick}` should be quicker than `{slow}`.")
    return int(worst > MOST_ERROR or median > MOST_MEDIAN_ERROR or bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
