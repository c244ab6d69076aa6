"""What the course shows between answers: an exercise's help, and the learner's progress."""

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import labelled, sentences, tr, with_aside
from hub_kernel_ext.course.exercise import Exercise, notebook_of
from hub_kernel_ext.course.medals import name_of_medal
from hub_kernel_ext.course.passes import Saved, Standing, best_answer, passing_answers
from hub_kernel_ext.views.render import render


def exercise_help(exercise: Exercise, hint: int | None, wanted: str | None, back: int = 0) -> tuple[str, Saved | None]:
    """Words for the learner, and the source that was asked for: "starter", "solution", "mine" or "best"."""
    words = exercise.words
    if wanted == "best":
        medal, ratio, answer = best_answer(exercise)
        return tr("Your best answer: {medal}, at {ratio:.2f}.", medal=name_of_medal(medal), ratio=ratio), answer
    if wanted == "mine" or (back and not wanted):
        return _own_answer(exercise, back)
    if wanted:
        source = Saved(exercise.shown(wanted))
        return words.why if wanted == "solution" else words.task, source
    if hint is None:
        return f"{words.title}\n\n{words.task}", None
    if not 1 <= hint <= len(words.hints):
        raise UsageError(tr("{id} has hints 1 to {count}.", id=exercise.id, count=len(words.hints)))
    text = words.hints[hint - 1]
    return tr("Hint {number} of {count}: {hint}", number=hint, count=len(words.hints), hint=text), None


def _own_answer(exercise: Exercise, back: int) -> tuple[str, Saved]:
    answers = passing_answers(exercise)
    if not 0 <= back < len(answers):
        raise UsageError(tr("--back goes from 0 to {count} for {id}.", count=len(answers) - 1, id=exercise.id))
    if exercise.is_copy("solution", answers[back].source):
        return tr("The course's solution, as you ran it."), answers[back]
    words = (
        tr("Your passing answer from {back} before the last.", back=back) if back else tr("Your last passing answer.")
    )
    earlier = tr("`--back {back}` gives the one before.", back=back + 1) if back + 1 < len(answers) else ""
    return sentences(words, earlier), answers[back]


def _notebook_name(lesson: str) -> str:
    path = notebook_of(lesson)
    return path.name if path else ""


def _summary(standing: Standing) -> list[str]:
    count = tr("{done} of {total} exercises passed.", done=len(standing.done), total=len(standing.exercises))
    if (following := standing.next) is None:
        return [*standing.remarks, count]
    notebook = _notebook_name(following.lesson)
    if notebook:
        return [*standing.remarks, count, tr("Next: {id}, in {notebook}.", id=following.id, notebook=notebook)]
    return [*standing.remarks, count, tr("Next: {id}.", id=following.id)]


def progress_text(standing: Standing) -> str:
    lines = []
    for lesson, exercises in standing.lessons.items():
        lines.append(_notebook_name(lesson) or lesson)
        for each in exercises:
            title = with_aside(each.words.title, name_of_medal(standing.medals.get(each.id)))
            lines.append(f"  [{'x' if each.id in standing.done else ' '}] {labelled(each.id, title)}")
    return "\n".join([*lines, *_summary(standing)])


def progress_bundle(standing: Standing) -> dict[str, str]:
    notebooks = {lesson: _notebook_name(lesson) for lesson in standing.lessons}
    html = render(
        "progress.html", standing=standing, notebooks=notebooks, summary=_summary(standing), name_of_medal=name_of_medal
    )
    return {"text/html": html, "text/plain": progress_text(standing)}
