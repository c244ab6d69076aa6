def check(answer, rng, size):
    value = int(rng.integers(2, size))
    run = answer.run(value)
    answer.require(run.stdout.split() == [str(value**2)], f"Given {value}, the program should print {value**2}.")
    if run.abilities.reports:
        # The simulator flips a bit of the upload and of the kernel's output. Only a square that went that way has both.
        follows = run.replay(flip_bits=1).stdout.split() == [str((value ^ 1) ** 2 ^ 1)]
        answer.require(follows, "The number is right, but it is not what the kernel left in device memory.")
