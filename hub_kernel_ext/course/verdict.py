"""How an answer did, and how that is shown."""

from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markupsafe import Markup
from msgspec.structs import replace

from hub_kernel_ext.base.words import clauses, tr, with_aside
from hub_kernel_ext.cells.building import Built
from hub_kernel_ext.course.exercise import Exercise
from hub_kernel_ext.course.manifest import Case
from hub_kernel_ext.course.medals import GOLD, Award
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.views.heading import Heading
from hub_kernel_ext.views.page import findings_bundle, run_bundle
from hub_kernel_ext.views.render import render


@dataclass(repr=False)
class Verdict:
    """How an answer did. `reason` is empty after a pass, and otherwise a kind of finding or one of: mismatch,
    changed-input, over-budget, requirement, interface, exit-status."""

    exercise: Exercise
    backend: str
    total: int
    passed_cases: int = 0
    reason: str = ""
    message: str = ""
    case: Case | None = None
    run: Run | None = None
    findings: list[Finding] = field(default_factory=list)
    built: Built | None = None
    remarks: list[str] = field(default_factory=list)
    award: Award | None = None

    @property
    def passed(self) -> bool:
        return not self.reason

    @property
    def medal(self) -> str:
        """Either "gold", "silver" or "bronze" after a pass of an exercise with timed cases, and otherwise empty."""
        return self.award.medal if self.award else ""

    @property
    def is_perfect(self) -> bool:
        return self.passed and self.medal in ("", GOLD)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return _bundle(self)

    def __repr__(self) -> str:
        return _text(self, _evidence(self))


def _markdown(text: str) -> Markup:
    return Markup(MarkdownIt("js-default").render(text))


def _headline(verdict: Verdict) -> tuple[str, list[str]]:
    count = tr("{passed} of {total} cases passed", passed=verdict.passed_cases, total=verdict.total)
    return tr("Passed") if verdict.passed else tr("Not yet"), [verdict.exercise.id, count, verdict.backend]


def _sentences(verdict: Verdict) -> list[str]:
    case = verdict.exercise.manifest.label(verdict.case or {})
    failing = case and tr("The smallest case that fails: `{case}`", case=case)
    return list(filter(None, [failing, verdict.message, verdict.award and verdict.award.words, *verdict.remarks]))


def _evidence(verdict: Verdict) -> dict[str, str]:
    if verdict.is_perfect:
        return {}
    if run := verdict.award.slowest if verdict.award else verdict.run:
        return run_bundle(replace(run, is_evidence=True))
    return findings_bundle(verdict.findings, is_evidence=True) if verdict.findings else {}


def _text(verdict: Verdict, evidence: dict[str, str]) -> str:
    words, facts = _headline(verdict)
    shown = evidence.get("text/plain")
    return "\n".join(filter(None, [with_aside(words, clauses(facts)), *_sentences(verdict), shown]))


def _bundle(verdict: Verdict) -> dict[str, str]:
    exercise, evidence = verdict.exercise, _evidence(verdict)
    words, facts = _headline(verdict)
    has_solution = exercise.file("solution") is not None
    html = render(
        "verdict.html",
        heading=Heading("good" if verdict.passed else "warn", words),
        facts=facts,
        sentences=_sentences(verdict),
        evidence=Markup(evidence.get("text/html", "")),
        hints=[] if verdict.is_perfect else list(map(_markdown, exercise.words.hints)),
        solution=exercise.shown("solution") if verdict.is_perfect and has_solution else "",
        why=_markdown(exercise.words.why),
        has_solution=has_solution,
        id=exercise.id,
    )
    return {"text/html": html, "text/plain": _text(verdict, evidence)}
