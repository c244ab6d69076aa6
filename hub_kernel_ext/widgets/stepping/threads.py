"""What a step is where threads run: they have no one order to step through."""

from hub_kernel_ext.base.words import sentences, tr
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.records.steps import Step
from hub_kernel_ext.records.trace import Origin


def action_of_threads(run: RunRecord, call: Step, accesses: str) -> str:
    """Empty unless threads make this call."""
    trace = run.launches[-1].trace if run.launches else None
    if not (trace and trace.threads):
        return ""
    if not (
        trace.threads.alone
        or Origin(call.call, call.place) in [trace.origins[at.origin] for at in trace.threads.places]
    ):
        return ""
    return sentences(
        accesses if call.operands else "",
        tr(
            "This step is what all the threads of the block do here, in all their turns. "
            "Memory is shown as they leave it at their end; to see a value on the way, print it with `printf`."
        ),
    )
