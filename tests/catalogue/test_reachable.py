"""Every case of the catalogue is provoked through the public interface, and comes out fully worded.

Each module under triggers/ has a table `TRIGGERS`, from a code to a function that makes the mistake. The function's
open parameters are fixtures. It raises, or returns a run or a list of findings. Any new file under checker/cases/, or
marked line of cube/mistakes.asc, is a trigger already.
"""

import re
from importlib import import_module
from inspect import signature
from pathlib import Path
from string import Formatter

import pytest

from hub_kernel_ext import CompileError, KernelError, catalogue

FILES = sorted(Path(__file__).with_name("triggers").glob("*.py"))
AREAS = [import_module(f".triggers.{path.stem}", __package__) for path in FILES]
TRIGGERS = {code: trigger for area in AREAS for code, trigger in area.TRIGGERS.items()}
UNWORDED = re.compile(r"\{\w+(?:[:!][^{}]*)?\}|\bNone\b")


# Every finding about an instruction or an ACL call is given these, whether or not its case names them.
ALWAYS_SENT = {"call", "code"}


def placeholders(*templates):
    return {name for template in templates for _, name, _, _ in Formatter().parse(template) if name}


NAMED = placeholders(
    *(text for kind in catalogue.kinds() for case in catalogue.entry(kind)["cases"].values() for text in case.values())
)


def check_phrases(values):
    for value in values.values():
        for each in value if isinstance(value, list) else [value]:
            if hasattr(each, "term"):
                assert set(each.values) == placeholders(catalogue.terms()[each.term]), each.term
                check_phrases(each.values)


def check_wording(code, finding):
    kind, case = code.split(".")
    cases = catalogue.entry(kind)["cases"]
    assert placeholders(*cases[case].values()) <= set(finding.values)
    # One function often sends the values of several cases.
    assert set(finding.values) - ALWAYS_SENT <= NAMED, "a value that no case names"
    check_phrases(finding.values)
    for part in (finding.message, finding.device, finding.fix):
        assert not UNWORDED.search(part), f"{code}: {part}"


def findings_of(trigger, request):
    fixtures = {name: request.getfixturevalue(name) for name in signature(trigger).parameters}
    try:
        result = trigger(**fixtures)
    except (CompileError, KernelError) as error:
        return error.findings
    # A cell of kernels that builds gives no run.
    return result if isinstance(result, list) else getattr(result, "findings", [])


@pytest.mark.parametrize("code", TRIGGERS)
def test_the_case_is_reached(code, request):
    findings = findings_of(TRIGGERS[code], request)
    reached = [finding for finding in findings if finding.code == code]
    assert reached, f"found instead: {[(finding.code, finding.message) for finding in findings]}"
    for finding in reached:
        check_wording(code, finding)


def test_the_triggers_are_those_of_the_catalogue():
    assert set(TRIGGERS) == {f"{kind}.{case}" for kind in catalogue.kinds() for case in catalogue.entry(kind)["cases"]}
