"""Sliders, menus and checkboxes for the choices that a learner gives."""

from collections import Counter
from collections.abc import Mapping
from numbers import Real
from typing import Any

import ipywidgets
from traitlets import TraitError, observe, validate

from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.views.choices import label_of, plain, position_of, require_choices
from hub_kernel_ext.views.digits import told_apart

MOST_CHOICES = 10_000
SHORT_NUMBER = 8  # characters: such a number is shown as it was typed


class Dropdown(ipywidgets.Dropdown):  # type: ignore[misc]
    """A menu of any values. That of ipywidgets finds them with `==`, which arrays refuse, and cannot hold None."""

    @validate("value")
    def _validate_value(self, proposal: Any) -> Any:
        if (index := self._index_of(proposal.value)) is None:
            raise TraitError(tr("Invalid selection: value not found"))
        return self.options[index][1]

    @observe("value")
    def _propagate_value(self, change: Any) -> None:
        self.index: int | None = self._index_of(change.new)

    def _index_of(self, value: Any) -> int | None:
        if self.index is not None and self.options[self.index][1] is value:
            return self.index
        return position_of(value, [choice for _, choice in self.options])


def look_of(name: str, width: str = "auto") -> dict[str, Any]:
    """A control's keywords. It shrinks to fit a narrow window."""
    layout = ipywidgets.Layout(width=width, max_width="calc(100% - 4px)", margin="2px")
    return {"description": name, "style": {"description_width": "initial"}, "layout": layout}


def control_for(name: str, choices: Any, default: Any) -> ipywidgets.ValueWidget:
    if isinstance(choices, ipywidgets.ValueWidget):
        return choices
    if isinstance(choices, bool):
        return ipywidgets.Checkbox(choices, **look_of(name))
    require_choices(name, choices)
    if not 0 < len(choices) <= MOST_CHOICES:
        raise ArgumentError(
            tr(
                "`{name}` has {count} choices; a control takes 1 to {most_choices}.",
                name=name,
                count=len(choices),
                most_choices=MOST_CHOICES,
            )
        )
    values = list(choices.values() if isinstance(choices, Mapping) else choices)
    index = position_of(default, values) or 0
    if isinstance(choices, Mapping):
        return Dropdown(options=_options(list(map(str, choices)), values), index=index, **look_of(name))
    if all(isinstance(number, Real) and not isinstance(number, bool) for number in map(plain, values)):
        options = _options(_number_labels(values), values)
        return ipywidgets.SelectionSlider(options=options, index=index, **look_of(name, f"calc(210px + {len(name)}ch)"))
    return Dropdown(options=_options(list(map(label_of, values)), values), index=index, **look_of(name))


def _options(labels: list[str], values: list[Any]) -> list[tuple[str, Any]]:
    """Labels that repeat are numbered."""
    counts = Counter(labels)
    numbered = [label if counts[label] == 1 else f"{at}: {label}" for at, label in enumerate(labels, 1)]
    return list(zip(numbered, values, strict=True))


def _number_labels(values: list[Any]) -> list[str]:
    numbers = [each if isinstance(each, int) else float(each) for each in map(plain, values)]
    for at in range(1, len(numbers) - 1):
        before, after = numbers[at - 1], numbers[at + 1]
        # A range of floats that crosses zero misses it by a rounding error.
        if before * after < 0 and abs(numbers[at]) < 1e-9 * min(abs(before), abs(after)):
            numbers[at] = 0.0
    rounded = told_apart(numbers, 4)
    return [typed if len(typed) <= SHORT_NUMBER else rounded[at] for at, typed in enumerate(map(str, values))]
