import numpy as np
from ml_dtypes import bfloat16


def check(answer, rng, tokens, width, blocks):
    gate_up = rng.normal(0, 2, (tokens, 2 * width)).astype(bfloat16)
    gate_up[0, width // 2], gate_up[-1, width // 3] = 120, -120
    gate, up = np.split(gate_up.astype(np.float64), 2, axis=1)
    y = np.full((tokens, width), np.nan, bfloat16)
    # Half a step of bfloat16 is at most 0.39%.
    answer.swiglu[blocks](gate_up, y, tokens, width).expect(y, gate / (1 + np.exp(-gate)) * up, rtol=4e-3, atol=1e-6)
