"""Starts each Python kernel with the magics loaded."""

from jupyter_server.services.kernels.kernelmanager import ServerKernelManager

from hub_kernel_ext.server import preload


class CourseKernelManager(ServerKernelManager):
    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        command = super().format_kernel_cmd(extra_arguments)
        is_ipython = not {"ipykernel", "ipykernel_launcher"}.isdisjoint(command)
        return [*command, f"--ext={preload.__name__}"] if is_ipython else command
