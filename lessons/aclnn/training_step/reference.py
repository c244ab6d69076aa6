import numpy as np


def check(answer, rng, lengths, dtype):
    layers = [rng.normal(size=(2, length)).astype(dtype) for length in lengths]
    files = {f"{side}{index}": layer[row] for index, layer in enumerate(layers) for row, side in enumerate("wg")}
    rate = rng.integers(1, 8) / 8
    run = answer.run(np.dtype(dtype).itemsize, rate, *lengths, files=files)
    for index, (weights, gradients) in enumerate(layers):
        run.expect(answer.read(f"w{index}", like=weights), weights - rate * gradients.astype(np.float64))
    answer.require(len(run.launches) <= 1, f"The numbers are right, but it took {len(run.launches)} launches.")
