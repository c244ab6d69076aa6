def check(answer, rng, blocks):
    printed = answer.roll_call[blocks]().stdout.splitlines()
    for core in range(blocks):
        line = f"core {core} of {blocks}"
        answer.require(printed.count(line) == 1, f"Exactly one core should print `{line}`.")
