"""A manifest's `uses` and `avoids`. A call that the simulator reports is judged by the run, and any other name by
the source, with its headers and macros."""

from collections.abc import Sequence
from pathlib import Path

from hub_kernel_ext.base.words import tr
from hub_kernel_ext.course.answer import Rejected
from hub_kernel_ext.course.exercise import Exercise
from hub_kernel_ext.course.trials import Solution, Trial
from hub_kernel_ext.toolchain.sources import Sources
from hub_kernel_ext.toolchain.tokens import tokenize

# Calls that are known to be reported under their own names. The solution's run shows any others.
_REPORTED = {
    *("DataCopy", "DataCopyPad", "GetValue", "SetValue", "printf", "DumpTensor"),
    *("SetFlag", "WaitFlag", "Mmad", "LoadData", "Fixpipe"),
    *("Add", "Sub", "Mul", "Div", "Max", "Min", "Adds", "Muls", "Maxs", "Mins"),
    *("Abs", "Exp", "Ln", "Sqrt", "Relu", "LeakyRelu", "Cast", "Duplicate", "Brcb", "Select"),
    *("ReduceSum", "ReduceMax", "ReduceMin", "SoftMax", "RmsNorm"),
}


def check_solution_is_not_included(exercise: Exercise, sources: Sources) -> None:
    solution = exercise.file("solution")
    if solution and any(Path(file.name).resolve() == solution.resolve() for file in sources.files[1:]):
        raise Rejected("requirement", tr("Including the solution is not an answer."))


def check_names(
    exercise: Exercise, sources: Sources, defines: Sequence[str], trials: Sequence[Trial], solution: Solution
) -> None:
    manifest = exercise.manifest
    if not (manifest.uses or manifest.avoids):
        return
    called, written = _calls(trials), _written_names(sources, defines)
    for name in manifest.uses:
        if name not in called and (name not in written or name in (_calls(solution.trials) or _REPORTED)):
            raise Rejected(
                "requirement",
                tr(
                    "The numbers are right, but this exercise asks you to use `{name}`, and the run did not.", name=name
                ),
            )
    for name in manifest.avoids:
        if name in called:
            # A library may make the call on the solution's behalf too.
            is_used = name in written or name not in _calls(solution.trials)
        else:
            is_used = name in written and name not in _REPORTED
        if is_used:
            raise Rejected(
                "requirement",
                tr("The numbers are right, but this exercise asks you to do without `{name}`.", name=name),
            )


def _calls(trials: Sequence[Trial]) -> set[str]:
    return {call for trial in trials for call in trial.calls}


def _written_names(sources: Sources, defines: Sequence[str]) -> set[str]:
    """A macro's text counts only if the macro is used."""
    names: set[str] = set()
    macros = [[token.text for token in tokenize(define)[0]] for define in defines]
    for file in sources.learner_files:
        names.update(token.text for token in file.tokens.code)
        for directive in file.tokens.directives:
            words = [token.text for token in directive[1:]]
            if words[:1] == ["define"]:
                macros.append(words[1:])
            else:
                names.update(words)
    while more := {word for macro in macros if macro and macro[0] in names for word in macro} - names:
        names |= more
    # A header may read a macro that the cell only defines.
    return names | {macro[0] for macro in macros if macro}
