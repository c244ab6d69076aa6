"""Says which part of a run came from the device, and which from the simulator."""

from hub_kernel_ext.base.words import sentences, tr, tr_later, trn
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.views.words import shortened

_LONGEST_DETAIL = 400
_NOT_CHECKED = {
    "turned-off": tr_later("Not checked on the simulator, as `--no-check` asks."),
    "too-large": tr_later("Not checked on the simulator: the arrays are larger than ASCENDC_HUB_CHECKED_BYTES."),
    "reads-input": tr_later("Not checked on the simulator: the program's standard input can be read only once."),
    "not-simulated": tr_later("Not checked on the simulator, which cannot run it. {detail}"),
}


def device_lacks(why: str) -> str:
    return tr("The simulator stands in for the NPU here. {why}", why=shortened(why, _LONGEST_DETAIL))


def route_caveats(run: RunRecord) -> list[str]:
    """Where the run did not go the usual way, which is through the simulator to the device."""
    if (check := run.check) is None:
        return []
    if check.state == "held-back":
        return [tr("Not sent to the NPU, since the simulator found this first. `--no-check` overrules it.")]
    if check.state == "device-lacks":
        return [device_lacks(check.detail)]
    if check.state != "passed":
        return [tr(_NOT_CHECKED[check.state], detail=shortened(check.detail, _LONGEST_DETAIL))]
    if any(finding.kind == "device-error" for finding in run.findings):
        return [tr("The simulator found no such fault in this run. `run.save(path)` writes a file to send us.")]
    return []


def provenance(run: RunRecord) -> str:
    """Empty for a run of the simulator."""
    if run.abilities.reports:
        return ""
    if run.timed_launches:
        device = trn(
            "The result is the NPU's, and so is the measured time, of {count} launch after a warm-up.",
            "The result is the NPU's, and so is the measured time, the median of {count} launches after a warm-up.",
            run.timed_launches,
        )
    else:
        device = tr("The result is the NPU's.")
    if run.check and run.check.state == "passed":
        simulator = tr("The checks, the pictures and the estimate come from the simulator's {soc}.", soc=run.check.soc)
    elif run.check:
        simulator = ""
    else:
        simulator = tr(
            "The tiling, memory and timeline views come from the simulator: run the cell with `--backend sim`."
        )
    return sentences(device, simulator)
