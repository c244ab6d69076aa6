"""The templates. Everything that goes into them is escaped."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from hub_kernel_ext.base.words import commas, labelled, sentences, tr, trc, trn
from hub_kernel_ext.views.words import shortened

if TYPE_CHECKING:
    from jinja2 import Environment

LONGEST_PROSE = 1500


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def _source(name: str) -> str:
    """A template without its layout, which every output in every notebook would otherwise store."""
    text = (files(__package__) / "templates" / name).read_text("utf-8")
    if name.endswith(".css"):
        text = re.sub(r"/\*.*?\*/|(?<=[{:;,]) | (?=[{}])", "", text, flags=re.DOTALL)
    return re.sub(r"\n\s*", "", text)


def _prose(text: str) -> Markup:
    """Sets what is in backticks as code."""
    parts = re.split(r"`([^`]+)`", shortened(text, LONGEST_PROSE))
    return _every_other_in("<code>%s</code>", map(_unbroken, parts))


def _unbroken(text: str) -> Markup:
    """A browser would break the line after the minus of an exponent."""
    return _every_other_in("<span class='whole'>%s</span>", re.split(r"((?<![\w.])-?\d[\d.]*[eE]-\d+)", text))


def _every_other_in(element: str, parts: Iterable[str]) -> Markup:
    return Markup().join(Markup(element) % part if index % 2 else part for index, part in enumerate(parts))


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FunctionLoader, StrictUndefined  # slow to import, and the command never draws

    environment = Environment(
        loader=FunctionLoader(_source), autoescape=True, undefined=StrictUndefined, auto_reload=False
    )
    environment.filters |= {"prose": _prose, "shortened": shortened, "unbroken": _unbroken}
    environment.globals |= {"tr": tr, "trc": trc, "trn": trn, "commas": commas, "sentences": sentences}
    environment.globals["labelled"] = labelled
    return environment
