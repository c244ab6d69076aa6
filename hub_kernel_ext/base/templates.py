"""Templates for source files. They escape nothing, so what goes in must be checked or written as a literal."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def code_templates(package: str) -> "Environment":
    """Those in the package's `templates` folder."""
    from jinja2 import Environment, PackageLoader, StrictUndefined  # slow to import, and seldom needed

    return Environment(
        loader=PackageLoader(package),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
