import numpy as np


def check(answer, rng, rows, given):
    x = rng.normal(size=(rows, rows)).astype(np.float32)
    run = answer.run(rows, given, files={"x.bin": x})
    status = 161002 if given == "int32" else 0
    answer.require(f"status {status}\n" in run.stdout, f"`Absolute` should return {status} here.")
    answer.require(status == 0 or not run.launches, "After a first phase that fails, nothing may be launched.")
    if status == 0:
        run.expect(answer.read("y.bin", like=x), np.abs(x.T if given == "transposed" else x))
