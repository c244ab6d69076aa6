"""What only an NPU's toolkit reports, here the stand-in."""

from functools import partial

from helpers import build
from npu.test_backend import NPU, SMALL
from operator_helpers import HOST, KERNEL, clamp_project, operator
from sample_kernels import ADD


def failing_with(status, toolkit):
    greet = build(ADD + SMALL, NPU).greet
    (toolkit / "fault").write_text(str(status))
    try:
        return greet[1](1)
    finally:
        (toolkit / "fault").unlink()


def broken_package(toolkit, workspace):
    return operator(clamp_project((KERNEL, "TPipe pipe;", "TPipe pipe; oops();")), line=NPU)


def package_for_other_chips(toolkit, workspace):
    return operator(clamp_project((HOST, '"ascend910b"', '"ascend310b"')), line=NPU)


TRIGGERS = {
    **{f"device-error.{status}": partial(failing_with, status) for status in (507014, 507015, 507034, 507035)},
    "device-error.other": partial(failing_with, 507899),
    "compile-error.no-config": package_for_other_chips,
    "compile-error.package": broken_package,
}
