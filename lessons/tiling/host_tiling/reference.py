import numpy as np


def check(answer, rng, length, cores, ub_bytes):
    x = rng.normal(size=length).astype(np.float32)
    run = answer.run(length, cores, ub_bytes, files={"x.bin": x})
    run.expect(answer.read("y.bin", like=x), np.clip(x, -1, 1))
    blocks, tile = answer.read("plan.bin", like=np.zeros(2, np.uint32)).tolist()
    fits = 4 * 4 * tile <= ub_bytes < 4 * 4 * (tile + 8)
    answer.require(fits and tile % 8 == 0, f"A tile of {tile} is not the largest multiple of 8 that fits.")
    wanted = np.clip(np.ceil(length / 1024), 1, cores)
    answer.require(blocks == wanted, f"The plan has {blocks} blocks, not {wanted:.0f}.")
