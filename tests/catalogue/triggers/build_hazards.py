"""Sources that run here, and that the vendor's build may see differently."""

from helpers import build

KERNEL = "__global__ __vector__ void hazard() {}"


def device_only_kernel():
    return build(f"#ifdef __NPU_ARCH__\n{KERNEL}\n#endif").hazard[1]()


def gbk_backslash(tmp_path):
    (tmp_path / "hazard.h").write_bytes(f"// 乗\n{KERNEL}".encode("gbk"))
    return build('#include "hazard.h"', f"-I {tmp_path}").hazard[1]()


TRIGGERS = {"build-hazard.device-only-kernel": device_only_kernel, "build-hazard.gbk-backslash": gbk_backslash}
