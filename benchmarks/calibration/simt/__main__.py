"""`python -m benchmarks.calibration.simt [FAMILY...]` prints a Markdown table."""

import sys

from benchmarks.calibration.calibrate import distinct, median_error, misranked, ranked_pairs, table
from benchmarks.calibration.simt import estimate_family, published

families = [estimate_family(name) for name in sys.argv[1:] or dict.fromkeys(line["family"] for line in published())]
rows = [row for family in families for row in family]
worst = max(abs(row.error) for row in rows)
pairs, wrong = (sum(len(count(family)) for family in families) for count in (ranked_pairs, misranked))
print(table(rows))
print(f"\n{len(rows)} rows, {len(distinct(rows))} distinct: median error {median_error(rows):.1%}, worst {worst:.1%}.")
print(f"Ranked as on hardware, within their family: {pairs - wrong} of {pairs} pairs.")
