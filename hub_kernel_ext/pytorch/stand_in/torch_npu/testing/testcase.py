"""The test case class that torch_npu's samples use."""

import sys
import unittest
from types import ModuleType
from typing import Any

import numpy as np

from hub_kernel_ext.base.words import tr
from hub_kernel_ext.runtime.arrays import as_array, is_floating


class TestCase(unittest.TestCase):
    def assertRtolEqual(self, x: Any, y: Any, prec: float = 1e-4, prec16: float = 1e-3) -> None:
        """Floats agree within the precision, absolute or relative; `prec16` is for those of 16 bits."""
        actual, expected = as_array(x), as_array(y)
        self.assertEqual(actual.shape, expected.shape, tr("the shapes differ"))
        self.assertEqual(actual.dtype, expected.dtype, tr("the dtypes differ"))
        if not is_floating(actual.dtype):
            np.testing.assert_array_equal(actual, expected)
            return
        tolerance = prec16 if actual.itemsize == 2 else prec
        wide = np.complex128 if actual.dtype.kind == "c" else np.float64
        np.testing.assert_allclose(actual.astype(wide), expected.astype(wide), rtol=tolerance, atol=tolerance)


def run_tests() -> None:
    """Runs the test cases of the notebook or script. It raises if one fails, where unittest would exit."""
    caller = ModuleType("caller")
    vars(caller).update(sys._getframe(1).f_globals)
    cases = unittest.defaultTestLoader.loadTestsFromModule(caller)
    if cases.countTestCases() == 0:
        raise AssertionError(tr("There is no test to run: define a subclass of TestCase with a test_ method."))
    if not unittest.TextTestRunner(sys.stdout).run(cases).wasSuccessful():
        raise AssertionError(tr("A test failed."))
