"""Takes work to a device by way of the simulator, so that a fault is named and never reaches a shared card."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec.structs import replace as replace_fields

from hub_kernel_ext.backends import policy_of, reporting
from hub_kernel_ext.backends.routes import DevicePolicy, is_already_checked, spares_device
from hub_kernel_ext.base.errors import ArgumentError, UsageError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.failures import CompileError
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.records.run import Check, CheckState
from hub_kernel_ext.runtime.arguments import Arguments
from hub_kernel_ext.runtime.inputs import detached
from hub_kernel_ext.runtime.outcome import Outcome
from hub_kernel_ext.toolchain.additions import Additions
from hub_kernel_ext.toolchain.backend import Backend
from hub_kernel_ext.toolchain.build import Build

# Does the work on this back end. If told that it is a rehearsal, it leaves the learner's arrays and files alone.
Attempt = Callable[[Backend, bool], Outcome]

# What the simulator says of these holds only for the chip that it models.
_LIMITS_OF_A_CHIP = ("unsupported", "local-overflow", "bad-parameter", "misaligned")


def routed(backend: Backend, attempt: Attempt, obstacle: CheckState | None = None) -> Outcome:
    """The run, failed or not. An `obstacle` is why this work cannot be rehearsed."""
    if (policy := policy_of(backend)) is None:
        return attempt(backend, False)
    if spares_device():
        return attempt(reporting(backend), False)
    if is_already_checked():
        return attempt(backend, False)
    if obstacle or not policy.checks_first:
        rehearsal = _Rehearsal(Check(obstacle or "turned-off"))
    else:
        rehearsal = _rehearse(backend, policy, attempt)
    if rehearsal.outcome and rehearsal.check.state == "held-back":
        outcome = rehearsal.outcome
    else:
        try:
            outcome = attempt(backend, False)
        except CompileError as error:
            # The build of a package names no line, and the simulator's does.
            if rehearsal.errors and not any(each.place for each in error.findings):
                raise CompileError([*error.findings, *rehearsal.errors]) from None
            raise
        except UsageError as error:
            if policy.is_required or isinstance(error, ArgumentError) or rehearsal.outcome is None:
                raise
            outcome = attempt(reporting(backend), False)
            outcome.record.check = Check("device-lacks", detail=str(error))
            return outcome
        if rehearsal.outcome and (status := rehearsal.outcome.record.exit_status) not in (
            0,
            outcome.record.exit_status,
        ):
            # It may have stopped before the launches that the device went on to make.
            rehearsal = _Rehearsal(
                Check("not-simulated", detail=tr("Its exit status there is {status}.", status=status))
            )
        if rehearsal.outcome:
            outcome = _joined(outcome, rehearsal.outcome)
    outcome.record.check = rehearsal.check
    return outcome


def routed_launch(
    backend: Backend, arguments: Arguments, launch: Callable[[Backend, Arguments], Outcome], *, is_suspect: bool = False
) -> Outcome:
    """For work on arrays. What `is_suspect` has been held back before, and is checked however large they are."""
    is_huge = sum(each.array.nbytes for each in arguments.operands) > limits().checked_bytes
    return routed(
        backend,
        lambda chosen, is_rehearsal: launch(chosen, detached(arguments) if is_rehearsal else arguments),
        "too-large" if is_huge and not is_suspect else None,
    )


def twin_build(build: Build, backend: Backend) -> Build:
    """The same text for another back end, without what was added to it for the first."""
    options, sources = replace(build.options, backend=backend), build.sources
    has_other_libraries = backend.library_folders() != build.options.backend.library_folders()
    if has_other_libraries and len(sources.learner_files) < len(sources.files):
        sources = options.sources_of(sources.main)
    return replace(build, sources=sources, options=options, additions=Additions())


class _Rehearsal(NamedTuple):
    check: Check
    outcome: Outcome | None = None  # None if the simulator could not judge
    errors: Sequence[Finding] = ()  # and what stopped it


def _rehearse(backend: Backend, policy: DevicePolicy, attempt: Attempt) -> _Rehearsal:
    """Raises CompileError if the simulator refuses the source for a reason that holds on the device too."""
    try:
        simulator = reporting(backend)
        outcome = attempt(simulator, True)
    except ArgumentError:
        raise
    except UsageError as error:
        return _Rehearsal(Check("not-simulated", detail=str(error)))
    except CompileError as error:
        # Where the two compilers disagree about plain C++, the vendor's is right.
        doubted = _doubted_kinds(simulator, backend) + (() if policy.has_other_release else ("compile-error",))
        if any(each.is_error and each.kind not in doubted for each in error.findings):
            raise
        return _inconclusive(error.findings)
    errors = [each for each in outcome.record.findings if each.is_error]
    # What follows a gap in the simulator may be only its effect.
    if errors and errors[0].kind in _doubted_kinds(simulator, backend):
        return _inconclusive(errors)
    return _Rehearsal(Check("held-back" if errors else "passed", simulator.soc), outcome)


def _doubted_kinds(simulator: Backend, device: Backend) -> tuple[str, ...]:
    return ("not-simulated", *(() if simulator.architecture == device.architecture else _LIMITS_OF_A_CHIP))


def _inconclusive(findings: list[Finding]) -> _Rehearsal:
    first = next(each for each in findings if each.is_error)
    return _Rehearsal(Check("not-simulated", detail=f"{first.headline}: {first.message}"), errors=findings)


def _joined(device: Outcome, simulated: Outcome) -> Outcome:
    """The device's result, text and time, with all that only the simulator sees."""
    run, seen, changes = device.record, simulated.record, device.live.changes
    run.launches, run.findings = seen.launches or run.launches, [*run.findings, *seen.findings]
    if run.operator and seen.operator:
        run.operator = replace_fields(run.operator, tiling=seen.operator.tiling)
    if changes and simulated.live.changes and not run.failed:
        changes = changes.with_writes_of(simulated.live.changes)
        run.unchecked, run.written_bytes = changes.summary(), changes.written_bytes
    return Outcome(run, device.live._replace(changes=changes, simulated=simulated.live.recipe))
