"""What the course shows: a verdict, an exercise's help, and the learner's progress. Each has HTML and plain text."""

from dataclasses import replace

from markdown_it import MarkdownIt
from markupsafe import Markup

from hub_kernel_ext import views
from hub_kernel_ext.course.exercise import Exercise, notebook_of
from hub_kernel_ext.course.grading import Verdict
from hub_kernel_ext.course.passes import Saved, Standing, passing_answers
from hub_kernel_ext.errors import UsageError
from hub_kernel_ext.views.render import render
from hub_kernel_ext.views.verdict import Verdict as Heading


def _markdown(text: str) -> Markup:
    return Markup(MarkdownIt("js-default").render(text))


def _headline(verdict: Verdict) -> tuple[str, list[str]]:
    count = f"{verdict.passed_cases} of {verdict.total} cases passed"
    return "Passed" if verdict.passed else "Not yet", [verdict.exercise.id, count, verdict.backend]


def _sentences(verdict: Verdict) -> list[str]:
    case = verdict.exercise.manifest.label(verdict.case or {})
    return list(filter(None, [case and f"The smallest case that fails: `{case}`", verdict.message, *verdict.remarks]))


def _evidence(verdict: Verdict) -> dict[str, str]:
    if verdict.passed:
        return {}
    if verdict.run:
        return views.run_bundle(replace(verdict.run, _is_evidence=True))
    return views.findings_bundle(verdict.findings, is_evidence=True) if verdict.findings else {}


def verdict_text(verdict: Verdict, evidence: dict[str, str] | None = None) -> str:
    words, facts = _headline(verdict)
    shown = (_evidence(verdict) if evidence is None else evidence).get("text/plain")
    return "\n".join(filter(None, [f"{words} ({', '.join(facts)})", *_sentences(verdict), shown]))


def verdict_bundle(verdict: Verdict) -> dict[str, str]:
    exercise, evidence = verdict.exercise, _evidence(verdict)
    words, facts = _headline(verdict)
    has_solution = exercise.file("solution") is not None
    html = render(
        "verdict.html",
        verdict=Heading("good" if verdict.passed else "warn", words),
        facts=facts,
        sentences=_sentences(verdict),
        evidence=Markup(evidence.get("text/html", "")),
        hints=[] if verdict.passed else list(map(_markdown, exercise.manifest.hints)),
        solution=exercise.text("solution") if verdict.passed and has_solution else "",
        why=_markdown(exercise.manifest.why),
        has_solution=has_solution,
        id=exercise.id,
    )
    return {"text/html": html, "text/plain": verdict_text(verdict, evidence)}


def exercise_help(exercise: Exercise, hint: int | None, wanted: str | None, back: int = 0) -> tuple[str, Saved | None]:
    """Words for the learner, and the source that was asked for: "starter", "solution" or "mine"."""
    manifest = exercise.manifest
    if wanted == "mine" or (back and not wanted):
        return _own_answer(exercise, back)
    if wanted:
        source = Saved(exercise.text(wanted))
        return manifest.why.strip() if wanted == "solution" else manifest.task.strip(), source
    if hint is None:
        return f"{manifest.title}\n\n{manifest.task.strip()}", None
    if not 1 <= hint <= len(manifest.hints):
        raise UsageError(f"{exercise.id} has hints 1 to {len(manifest.hints)}.")
    return f"Hint {hint} of {len(manifest.hints)}: {manifest.hints[hint - 1].strip()}", None


def _own_answer(exercise: Exercise, back: int) -> tuple[str, Saved]:
    answers = passing_answers(exercise)
    if not 0 <= back < len(answers):
        raise UsageError(f"--back goes from 0 to {len(answers) - 1} for {exercise.id}.")
    if exercise.is_copy("solution", answers[back].source):
        return "The course's solution, as you ran it.", answers[back]
    words = f"Your passing answer from {back} before the last." if back else "Your last passing answer."
    return words + f" `--back {back + 1}` gives the one before." * (back + 1 < len(answers)), answers[back]


def _notebook_name(lesson: str) -> str:
    path = notebook_of(lesson)
    return path.name if path else ""


def _summary(standing: Standing) -> list[str]:
    count = f"{len(standing.done)} of {len(standing.exercises)} exercises passed."
    if (following := standing.next) is None:
        return [*standing.remarks, count]
    notebook = _notebook_name(following.lesson)
    return [*standing.remarks, count, f"Next: {following.id}" + (f", in {notebook}." if notebook else ".")]


def progress_text(standing: Standing) -> str:
    lines = []
    for lesson, exercises in standing.lessons.items():
        lines.append(_notebook_name(lesson) or lesson)
        lines += [
            f"  [{'x' if each.id in standing.done else ' '}] {each.id}: {each.manifest.title}" for each in exercises
        ]
    return "\n".join([*lines, *_summary(standing)])


def progress_bundle(standing: Standing) -> dict[str, str]:
    notebooks = {lesson: _notebook_name(lesson) for lesson in standing.lessons}
    html = render("progress.html", standing=standing, notebooks=notebooks, summary=_summary(standing))
    return {"text/html": html, "text/plain": progress_text(standing)}
