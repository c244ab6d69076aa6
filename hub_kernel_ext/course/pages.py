"""What the course shows: a verdict, an exercise's help, and the learner's progress. Each has HTML and plain text."""

from markdown_it import MarkdownIt
from markupsafe import Markup

from hub_kernel_ext import views
from hub_kernel_ext.course.exercise import Exercise, notebook_of
from hub_kernel_ext.course.grading import Verdict
from hub_kernel_ext.course.passes import Standing, last_passing_source
from hub_kernel_ext.errors import UsageError
from hub_kernel_ext.views.render import render


def _markdown(text: str) -> Markup:
    return Markup(MarkdownIt("js-default").render(text))


def _headline(verdict: Verdict) -> tuple[str, list[str]]:
    count = f"{verdict.passed_cases} of {verdict.total} cases passed"
    return "Passed" if verdict.passed else "Not yet", [verdict.exercise.id, count, verdict.backend]


def _sentences(verdict: Verdict) -> list[str]:
    case = ", ".join(f"{name}={value}" for name, value in (verdict.case or {}).items() if name != "budget_us")
    return list(filter(None, [case and f"The smallest case that fails: `{case}`", verdict.message, *verdict.remarks]))


def _evidence(verdict: Verdict) -> dict[str, str]:
    if verdict.passed:
        return {}
    if verdict.run:
        return views.run_bundle(verdict.run)
    return views.findings_bundle(verdict.findings) if verdict.findings else {}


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
        verdict={"look": "good" if verdict.passed else "warn", "words": words},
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


def exercise_help(exercise: Exercise, hint: int | None, wanted: str | None) -> tuple[str, str | None]:
    """Words for the learner, and the source that was asked for: "starter", "solution" or "mine"."""
    manifest = exercise.manifest
    if wanted == "mine":
        return "Your last passing answer.", last_passing_source(exercise)
    if wanted:
        source = exercise.text(wanted)
        return manifest.why.strip() if wanted == "solution" else manifest.task.strip(), source
    if hint is None:
        return f"{manifest.title}\n\n{manifest.task.strip()}", None
    if not 1 <= hint <= len(manifest.hints):
        raise UsageError(f"{exercise.id} has hints 1 to {len(manifest.hints)}.")
    return f"Hint {hint} of {len(manifest.hints)}: {manifest.hints[hint - 1].strip()}", None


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
