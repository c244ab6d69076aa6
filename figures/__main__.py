"""`python -m figures [LESSON...]` draws the figures of these lessons, or of all."""

import sys
from pathlib import Path

from figures.board.canvas import DoesNotFit
from figures.collection import drawings

FOLDER = Path(__file__).parents[1] / "notebooks/figures"

FOLDER.mkdir(exist_ok=True)
faults = []
for drawing in drawings(sys.argv[1:]):
    try:
        (FOLDER / f"{drawing.name}.svg").write_text(drawing.svg(), encoding="utf-8")
    except DoesNotFit as error:
        faults.append(f"{drawing.name}: {error}")
sys.exit("\n".join(faults) or 0)
