"""A module for each lesson. Each `@figure` in it becomes `<lesson>_<function>.svg`."""
