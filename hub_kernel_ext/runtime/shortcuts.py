"""Quicker ways to launch a kernel on the simulator, learnt from its earlier launches.

Each is a guess. When one is wrong, the launch is made again without any, before the learner's arrays have changed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.runtime.arguments import Operand, Region
from hub_kernel_ext.runtime.changes import Passed

# The simulator then keeps no copy of what its threads overwrite.
SETTINGS = {"ASCENDC_SIM_CAN_REPEAT": "1"}
_LEAST_WITHHELD_BYTES = 1 << 20


@dataclass
class Shortcuts:
    _overwritten: set[str] = field(default_factory=set)  # the arrays that the latest launch wrote all of, unread
    _has_guessed_wrong: bool = False

    def withheld(self, regions: Sequence[Region]) -> list[Operand]:
        """The arrays that need no upload."""
        alone = (each.operands[0] for each in regions if len(each.operands) == 1 and each.size >= _LEAST_WITHHELD_BYTES)
        return [operand for operand in alone if operand.name in self._overwritten]

    def note_wrong_guess(self) -> None:
        self._has_guessed_wrong |= bool(self._overwritten)
        self._overwritten = set()

    def learn(self, run: RunRecord, operands: Sequence[Operand], passed: Mapping[int, Passed]) -> None:
        if self._has_guessed_wrong or run.failed or not run.launches or not (activity := run.launches[0].activity):
            return
        written = (
            each for each in operands if id(each) in passed and passed[id(each)].offsets.size == each.array.nbytes
        )
        self._overwritten = {each.name for each in written} - set(activity.inputs)
