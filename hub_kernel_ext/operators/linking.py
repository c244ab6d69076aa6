"""Lets a program call aclnn operators: those of the projects given with `--op`, and the built-in ones."""

import re
import sys
from dataclasses import replace

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.operators.builder import Builder
from hub_kernel_ext.operators.keys import macro_calls
from hub_kernel_ext.operators.project import Project
from hub_kernel_ext.toolchain.additions import Additions
from hub_kernel_ext.toolchain.build import Build


def with_operators(build: Build, quietly: bool) -> Build:
    """Builds the projects, and returns the build with which the program finds them."""
    sources, options = build.sources, build.options
    projects: list[Project] = []
    for folder in dict.fromkeys(folder.resolve() for folder in options.operators):
        project = Project(folder, options)
        if twice := [name for earlier in projects for name in earlier.kernels if name in project.kernels]:
            raise UsageError(tr("Two of the projects given with --op define {operator}.", operator=twice[0]))
        if projects and not options.backend.operators.links_several_packages:
            raise UsageError(
                tr("On an NPU every package's library has one name, so --op takes one project. Merge them.")
            )
        projects.append(project)
        options = replace(options, backend=project.package.backend)
        sources.adopt(project.host.build.sources, *(kernel.sources for kernel in project.kernels.values()))
        for remark in () if quietly else project.remarks:
            print(tr("Note: {remark}", remark=remark), file=sys.stderr)
    support = options.backend.operators
    libraries = [project.package.library for project in projects]
    own = {f"aclnn{name}" for project in projects for name in project.kernels}
    by_name = {call[0] for call in macro_calls(sources, "EXEC_NPU_CMD") if call and re.match("aclnn[A-Z]", call[0])}
    if sources.includes_from("aclnnop/") or by_name - own:
        libraries += support.built_ins()
    flags = [*(f"-I{project.package.include}" for project in projects), *support.link_flags(libraries)]
    service = Builder(projects) if projects and support.builds_on_demand else None
    return replace(build, options=options, additions=Additions(flags=flags, service=service))
