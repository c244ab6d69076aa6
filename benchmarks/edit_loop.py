"""From an edit to its result, against Cython's magic."""

from collections.abc import Iterator

from benchmarks.harness import ADD, Ratio, edit_to_result, edited, medians, run_cell, shell
from hub_kernel_ext.course.exercise import find_exercise

CYTHON = """
def total(int count):
    cdef double sum = 0
    for i in range(count):
        sum += i
    return sum
"""

MAIN = """
#include <iostream>
#include <vector>
#include "acl/acl.h"
int main() {
  std::vector<float> host(65536, 1.5f);
  const size_t bytes = host.size() * sizeof(float);
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtStream stream;
  aclrtCreateStream(&stream);
  uint8_t *x, *z;
  aclrtMalloc((void**)&x, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc((void**)&z, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(x, bytes, host.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  add<<<8, nullptr, stream>>>(x, x, z, Tiling{65536, 4096});
  aclrtSynchronizeStream(stream);
  aclrtMemcpy(host.data(), bytes, z, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  std::cout << host.back() << std::endl;
  aclrtFree(x);
  aclrtFree(z);
  aclrtDestroyStream(stream);
  aclrtResetDevice(0);
  aclFinalize();
}
"""


def ratios() -> Iterator[Ratio]:
    shell().run_line_magic("load_ext", "Cython")
    exercise = find_exercise("tiling/any_size")

    def grade() -> None:
        assert run_cell("ascendc", f"--exercise {exercise.id}", edited(exercise.text("solution"))).passed

    cython, kernel, program, unchanged, grading = medians(
        lambda: run_cell("cython", "", edited(CYTHON, "#")),
        edit_to_result,
        lambda: run_cell("ascendc", "", edited(ADD + MAIN)),
        lambda: run_cell("ascendc", "", ADD),
        grade,
    )
    yield Ratio("Changed kernel cell, to its rendered result", kernel, "changed `%%cython` cell", cython, 0.2)
    yield Ratio("Changed program cell with iostream", program, "changed `%%cython` cell", cython, 1)
    yield Ratio("Unchanged kernel cell", unchanged, "changed kernel cell", kernel)
    yield Ratio(f"Grading a changed answer to `{exercise.id}`", grading, "changed kernel cell", kernel, 4)
