from pathlib import Path

import numpy as np
import pytest
from helpers import run_program


class Files:
    """The folder through which a program and its test exchange arrays."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, array):
        array.tofile(self.folder / name)

    def read(self, name, dtype):
        return np.fromfile(self.folder / name, dtype)

    def run(self, source):
        return run_program(source, f"-I '{Path(__file__).parent}' -D 'FOLDER=\"{self.folder}\"'")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return Files(tmp_path_factory.mktemp("arrays"))
