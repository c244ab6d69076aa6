def check(answer, rng, size):
    value = int(rng.integers(2, size))
    run = answer.run(value)
    answer.require(run.stdout.split() == [str(value**2)], f"Given {value}, the program should print {value**2}.")
    answer.require(run.backend == "npu" or run.launches, "The square must come from the kernel.")
