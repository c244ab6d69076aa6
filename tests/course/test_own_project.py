"""Lesson 10's exercises are built in the learner's own project."""

import shutil

import pytest
from exercise_helpers import grade, replaced, solution_of
from helpers import ROOT

TAIL, HOST = "clamp_operator/lost_tail", "clamp_operator/tiling_function"


@pytest.fixture
def project(workspace):
    return shutil.copytree(ROOT / "kernels/clamp", workspace / "scratch/clamp")


def edit(path, *edits):
    path.write_text(replaced(path.read_text(), *edits))


def test_the_learners_header_counts_as_it_is_at_each_run(project):
    header, answer = project / "op_kernel/clamp_tiles.h", solution_of(TAIL, ("tiles.Clamp", "tiles.Raise"))
    assert grade(TAIL, answer).reason == "compile-error"
    edit(header, ("void Clamp", "void Raise"))
    assert grade(TAIL, answer).passed
    edit(header, ("    loaded.FreeTensor(tile);\n", ""))
    verdict = grade(TAIL, answer)
    assert (verdict.reason, verdict.findings[0].place.file) == ("deadlock", "scratch/clamp/op_kernel/clamp_tiles.h")
    assert (project / "op_kernel/clamp.cpp").read_bytes() == (ROOT / "kernels/clamp/op_kernel/clamp.cpp").read_bytes()


def test_the_hosts_half_has_the_learners_headers_and_the_finished_kernel(project):
    (project / "op_kernel/clamp.cpp").write_text("unfinished")
    edit(project / "op_kernel/clamp_tiling.h", ("  float min;", "  float min;\n  uint32_t mine;"))
    verdict = grade(HOST, solution_of(HOST, ("tiling->min = min;", "tiling->min = min;\n  tiling->mine = 1;")))
    assert verdict.passed, verdict
