"""Problems whose answer is a whole project, and their medals."""

import json
import shutil

import pytest
from class_helpers import mark, notebook, write
from exercise_helpers import grade, replaced, solution_of
from helpers import ROOT, command, shell

from hub_kernel_ext import HubError

ID = "practice_easy/softsign"
GOLD = solution_of(ID)
ALL_CORES = "platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv()"
BRONZE, SILVER = (solution_of(ID, (ALL_CORES, cores)) for cores in ("4", "18"))

pytestmark = pytest.mark.usefixtures("workspace")


def line_of(source, text):
    return next(number for number, line in enumerate(source.split("\n"), 2) if text in line)


def test_the_medal_follows_the_estimate_and_the_best_is_kept():
    bronze = grade(ID, BRONZE)
    assert (bronze.passed, bronze.medal) == (True, "bronze")
    assert "Silver needs 1.5 or less" in repr(bronze)
    assert "Hint 1 of" in bronze._repr_mimebundle_()["text/html"]
    assert "Softsign (Bronze)" in command("progress").stdout

    assert grade(ID, SILVER).medal == "silver"
    assert "Your best is kept: Silver" in repr(grade(ID, BRONZE))
    assert not grade(ID, replaced(GOLD, ("T(1)", "T(2)"))).medal
    assert "Softsign (Silver)" in command("progress").stdout
    assert [command("exercise", ID, option).stdout for option in ("--best", "--mine")] == [SILVER, BRONZE]

    assert grade(ID, GOLD).medal == "gold"
    shell().run_line_magic("ascendc_exercise", f"{ID} --best")
    assert shell().rl_next_input.endswith(GOLD.rstrip())


def test_progress_from_the_first_release_keeps_its_entries_beside_a_medal(tmp_path):
    (old,) = (ROOT / "tests/released/991791a").rglob("progress.json")
    path = shutil.copy(old, tmp_path / ".ascendc-hub/progress.json")
    grade(ID, BRONZE)
    before, after = (json.loads(each.read_text()) for each in (old, path))
    assert after["entries"].pop(ID)["best"]["medal"] == "bronze"
    assert after == before


@pytest.mark.parametrize(
    "best", [None, "gold", {"medal": "<b>", "ratio": 0.1, "source": "", "flags": []}, {"medal": 1}]
)
def test_a_record_without_a_sound_medal_is_a_plain_pass(tmp_path, best):
    entries = {ID: {"source": GOLD, "best": best}}
    (tmp_path / ".ascendc-hub/progress.json").write_text(json.dumps({"version": 1, "entries": entries}))
    assert f"[x] {ID}: Softsign\n" in command("progress").stdout
    with pytest.raises(HubError, match="has a medal"):
        shell().run_line_magic("ascendc_exercise", f"{ID} --best")


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("uint32_t share;", "uint32_t share; oops more;", "compile-error"),
        ("t->length = context->", "t->length = oops->", "compile-error"),
        ("Abs(divisor, x, count);", "Abs(divisor, oops, count);", "compile-error"),
        (
            "DataCopyPad(output[at], out, bytes);",
            "DataCopyPad(output[at + 99], out, bytes);  // oops",
            "gm-out-of-bounds",
        ),
    ],
)
def test_a_finding_names_its_line_of_the_cell_whichever_file_that_is(old, new, kind):
    source = replaced(GOLD, (old, new))
    finding = grade(ID, source).findings[0]
    assert (finding.kind, finding.line) == (kind, line_of(source, "oops"))
    assert new in finding.text()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("// file: op_host/softsign.cpp", "", "needs a line `// file: op_host/NAME.cpp`"),
        ("// file: op_kernel/softsign.cpp", "// file: op_kernel/../softsign.cpp", "op_kernel/NAME.cpp"),
        ("using namespace AscendC;", "// file: op_kernel/softsign.cpp", "stands twice"),
        ("// file: op_kernel/softsign_tiling.h", "", "belongs to no file"),
        ('.AddConfig("ascend910b").AddConfig("ascend910_93")', '.AddConfig("ascend950")', "is for Ascend910B1"),
    ],
)
def test_an_answer_of_the_wrong_form_is_told_why(old, new, words):
    verdict = grade(ID, replaced(GOLD, (old, new)))
    assert verdict.reason == "interface"
    assert words in verdict.message


def test_a_cell_as_people_save_it_passes():
    assert (
        grade(ID, f"\ufeff// 我的答案\n{GOLD}".replace("// file: ", "  //file:  ").replace("\n", " \r\n")).medal
        == "gold"
    )


def test_a_problem_can_be_solved_in_a_folder(tmp_path):
    folder = tmp_path / "我的 softsign"
    assert command("exercise", ID, "--to", folder).returncode == 0
    assert command("op", "build", folder).returncode == 0
    assert command("grade", ID, folder).returncode == 1
    kernel = folder / "op_kernel/softsign.cpp"
    kernel.write_text("// My work.\noops;\n")
    assert "nothing was written" in command("exercise", ID, "--solution", "--to", folder).stderr
    assert "op_kernel/softsign.cpp:2" in command("grade", ID, folder).stdout

    command("exercise", ID, "--solution", "--to", tmp_path / "solved")
    assert "Gold" in command("grade", ID, tmp_path / "solved").stdout
    assert grade(ID, command("exercise", ID, "--best").stdout).medal == "gold"
    assert "no project" in command("exercise", "start_here/roll_call", "--to", tmp_path / "other").stderr


def test_a_class_is_shown_its_medals(tmp_path):
    write(tmp_path / "class/ada.ipynb", notebook(f"%%ascendc --exercise {ID}\n{BRONZE}"))
    assert mark(tmp_path / "class")["ada"][ID] == "1"
    assert "Bronze" in next((tmp_path / "class").glob("*.html")).read_text()


def test_a_pass_on_an_npu_keeps_the_medal_of_its_estimate(npu):
    verdict = grade(ID, BRONZE, "--backend npu")
    assert (verdict.backend, verdict.medal) == ("npu", "bronze")
