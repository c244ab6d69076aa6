"""Why a magic's line was refused, in the learner's language. argparse and shlex say it in English."""

from hub_kernel_ext.base.full_width import first_full_width
from hub_kernel_ext.base.rewording import refilled
from hub_kernel_ext.base.words import tr, tr_later, translated

_OF_LIBRARIES = (
    tr_later("unrecognized arguments: {given}"),
    tr_later("argument {option}: expected one argument"),
    tr_later("argument {option}: invalid choice: {given} (choose from {choices})"),
    tr_later("argument {option}: invalid int value: {given}"),
    tr_later("ambiguous option: {given} could match {choices}"),
    tr_later("the following arguments are required: {names}"),
    tr_later("No closing quotation"),
)


def cause_of(error: Exception) -> str:
    return refilled(str(error), _OF_LIBRARIES, translated)


def punctuation_advice(text: str) -> str:
    """Empty unless the text has a full-width character."""
    if (found := first_full_width(text)) is None:
        return ""
    return tr(
        "`{typed}` is a full-width character. Type `{plain}` with the input method switched to English.",
        typed=text[found[0]],
        plain=found[1],
    )
