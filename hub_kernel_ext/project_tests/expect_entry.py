"""A script: calls an msopst case's function for the expected values, with the arguments that a file holds."""

import inspect
import pickle
import runpy
import sys
from pathlib import Path

import numpy as np


def main(script: str, name: str, values: str) -> None:
    sys.path[0] = str(Path(script).parent)
    function, given = runpy.run_path(script)[name], pickle.loads(Path(values).read_bytes())
    parameters = inspect.signature(function).parameters.values()
    if not any(each.kind is each.VAR_KEYWORD for each in parameters):
        wanted = (each.name for each in parameters if each.name in given or each.default is each.empty)
        given = {each: given.get(each) for each in wanted}
    result = function(**given)
    results = result if isinstance(result, list | tuple) else [result]
    Path(values).write_bytes(pickle.dumps([np.asarray(each) for each in results]))


if __name__ == "__main__":
    main(*sys.argv[1:])
