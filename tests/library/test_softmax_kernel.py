import numpy as np
import pytest
from helpers import ROOT, build, kinds


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_the_reference_softmax_takes_any_shape(dtype):
    softmax = build((ROOT / "kernels/softmax.asc").read_text()).softmax.instantiate(np.dtype(dtype))
    rng = np.random.default_rng(0)
    for rows, columns in [(0, 5), (1, 1), (3, 7), (8, 16), (25, 17), (50, 1000)]:
        x = rng.normal(200, 5, (rows, columns)).astype(dtype)
        y = np.full_like(x, np.nan)
        powers = np.exp(x.astype(np.float64))
        run = softmax[3](x, y, {"rows": rows, "columns": columns, "tileRows": 4, "scratchBytes": 8192})
        assert kinds(run.expect(y, powers / powers.sum(axis=1, keepdims=True))) == []
