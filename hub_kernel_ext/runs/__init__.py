"""What a learner holds: a Kernel to launch, and the Run that it returns."""
