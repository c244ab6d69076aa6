"""`python -m figures [LESSON...]` draws the figures of these lessons, or of all, in every language."""

import sys
from itertools import product

from figures.board.canvas import DoesNotFit
from figures.collection import drawings, path_of, svg_of
from hub_kernel_ext.base.language import languages

faults = []
for drawing, language in product(drawings(sys.argv[1:]), languages()):
    (path := path_of(drawing, language)).parent.mkdir(parents=True, exist_ok=True)
    try:
        path.write_text(svg_of(drawing, language), encoding="utf-8")
    except DoesNotFit as error:
        faults.append(f"{path.name}: {error}")
sys.exit("\n".join(faults) or 0)
