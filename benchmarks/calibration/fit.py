"""Fits the cost model's constants to the published rows. Then it fits them without each family, and tests on that.

A constant that the remaining rows say nothing about goes to its neutral value, at which its mechanism costs nothing.
So a family never profits from what was learnt from it. This takes about seven minutes.
"""

import tomllib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from calibrate import HERE, Row, distinct, estimate_family, families, median_error
from numpy.typing import NDArray

Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Constant:
    name: str
    neutral: float = 0
    read_from: str | None = None  # the family whose times per pipe give it. It is fitted only when that one is left out


CONSTANTS = (
    Constant("core_start"),
    Constant("scalar_access"),
    Constant("print_us"),
    Constant("read_write_conflict", 1),
    Constant("library_conflicts", 1),
    Constant("copy_least"),
    Constant("row_cycles"),
    Constant("gm_bytes_per_us", 1.8e6),
    Constant("small_copy_loss"),
    Constant("write_back_factor", 1),
    Constant("uncached_row_bytes"),
    Constant("same_line_factor", 1),
    *(Constant(name, read_from="add") for name in ("task_us", "dispatch_us", "issue", "flag", "vector_start")),
    *(Constant(name, read_from="add") for name in ("load_latency", "store_latency")),
    *(Constant(name, read_from="matmul") for name in ("matmul_step", "matmul_many_step", "matmul_constant_step")),
    Constant("library_step", read_from="qgmm"),
)
_CHIP = tomllib.loads((HERE.parents[1] / "ascendc_sim/chips/a2/chip.toml").read_text())
NEUTRAL = np.array([each.neutral for each in CONSTANTS])
# The unknowns are 0 at the neutral value, and 1 at the chip's.
SPAN = np.array([_CHIP["cost"][each.name] for each in CONSTANTS]) - NEUTRAL
_NUDGE = 0.2  # any less, and the order in which cores happen to meet would show in the slopes
_PULL = 0.01  # a whole span from neutral weighs as much as this error in one row
_ROUNDS = 3


def estimate(unknowns: Vector, chosen: Sequence[str]) -> list[Row]:
    values = {each.name: value for each, value in zip(CONSTANTS, NEUTRAL + unknowns * SPAN, strict=True)}
    with ThreadPoolExecutor(2) as pool:
        return [row for rows in pool.map(lambda family: estimate_family(family, values), chosen) for row in rows]


def misses(rows: Sequence[Row]) -> Vector:
    return np.log([row.estimated_us / row.published_us for row in rows])


def fit(rows: list[Row], slopes: Vector, left_out: str | None) -> Vector:
    """Gauss-Newton from the chip's values, with the slopes there. It never looks at the family that is left out."""
    is_used = np.array([row.family != left_out for row in rows])
    is_free = np.array([each.read_from in (None, left_out) for each in CONSTANTS])
    weights = np.array([row in distinct(rows) for row in rows])[is_used]
    system = np.vstack([slopes[is_used][:, is_free] * weights[:, None], _PULL * np.eye(is_free.sum())])
    others = [each for each in families() if each != left_out]

    def residuals(unknowns: Vector, errors: Vector) -> Vector:
        return np.concatenate([errors * weights, _PULL * unknowns[is_free]])

    best = np.ones(len(CONSTANTS))
    left, stride = residuals(best, misses(rows)[is_used]), 1.0
    for turn in range(_ROUNDS):
        tried = best.copy()
        tried[is_free] = np.maximum(best[is_free] - stride * np.linalg.lstsq(system, left)[0], 0)
        remains = residuals(tried, misses(estimate(tried, others)))
        # The chip's own values have seen the family, so the first step away from them always counts.
        if remains @ remains < left @ left or (turn == 0 and left_out):
            best, left = tried, remains
        else:
            stride /= 3
    return best


def main() -> None:
    ones = np.ones(len(CONSTANTS))
    rows = estimate(ones, families())
    nudged = [misses(estimate(ones + _NUDGE * along, families())) for along in np.eye(len(CONSTANTS))]
    slopes = (np.array(nudged) - misses(rows)).T / _NUDGE
    for each, value in zip(CONSTANTS, NEUTRAL + fit(rows, slopes, None) * SPAN, strict=True):
        if each.read_from is None:
            print(f"{each.name} = {value:.4g}", flush=True)
    print("\n| Family left out | Rows | Distinct | Median error | Worst | Moves most |\n|---|--:|--:|--:|---|---|")
    unseen: list[Row] = []
    for family in families():
        unknowns = fit(rows, slopes, family)
        tested, moved = estimate(unknowns, [family]), int(np.argmax(abs(unknowns - 1)))
        change = f"`{CONSTANTS[moved].name}`, to {NEUTRAL[moved] + unknowns[moved] * SPAN[moved]:.3g}"
        worst = max(tested, key=lambda row: abs(row.error))
        counts = f"{len(tested)} | {len(distinct(tested))} | {median_error(tested):.1%}"
        print(f"| `{family}` | {counts} | `{worst.name}`, {worst.error:+.1%} | {change} |", flush=True)
        unseen += tested
    beyond = ", ".join(f"`{row.name}` {row.error:+.0%}" for row in unseen if abs(row.error) > 0.2)
    print(f"\nAll together, the median error is {median_error(unseen):.1%}. Beyond 20%: {beyond or 'none'}.")


if __name__ == "__main__":
    main()
