"""The files under checker/cases/, which cover the common mistakes of kernels and of ACL calls."""

import platform
from functools import partial

import pytest
from checker.test_cases import FILES, findings_of, notes_of
from checker.test_choices import left_counting


def faulty_twin(source, monkeypatch):
    if (machine := notes_of(source).get("machine", platform.machine())) != platform.machine():
        pytest.skip(f"only on {machine}")
    return findings_of(source, True, monkeypatch)


SOURCES = [path.read_text() for path in FILES if path.parent.name != "clean"]
TRIGGERS = {notes_of(source)["expect"]: partial(faulty_twin, source) for source in SOURCES}
TRIGGERS["flag-misuse.counter-inherited"] = lambda: left_counting()
