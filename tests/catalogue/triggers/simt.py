"""Threads on Ascend 950."""

from functools import partial

from simt.test_thread_findings import MISTAKES, REFUSED, refuse, run_mistake, run_with_too_many_places

TRIGGERS = {
    **{code: partial(refuse, code) for code in REFUSED},
    **{mistake.code: partial(run_mistake, name) for name, mistake in MISTAKES.items()},
    "not-simulated.thread-races": run_with_too_many_places,
}
