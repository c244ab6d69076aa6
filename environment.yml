# The three things that `make lab` and `make test` need; they install the rest into .venv.
name: ascendc-hub
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - make
  - cxx-compiler
