"""A process that makes slow imports once, and then forks one Python script at a time, which starts with them made."""

import fcntl
import gc
import json
import os
import runpy
import socket
import sys
from typing import NoReturn

_MOST_BYTES, _MOST_FILES = 1 << 16, 16


def serve(link: socket.socket) -> None:
    link.send(b"0")
    while (request := socket.recv_fds(link, _MOST_BYTES, _MOST_FILES))[0]:
        if (pid := os.fork()) == 0:
            link.close()
            _become(**json.loads(request[0]), files=request[1])
        os.setpgid(pid, pid)
        for fd in request[1]:
            os.close(fd)
        link.send(b"%d" % pid)
        link.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


def _become(argv: list[str], variables: dict[str, str], numbers: list[int], files: list[int]) -> NoReturn:
    """Each file gets the number at its place in `numbers`."""
    aside = [fcntl.fcntl(fd, fcntl.F_DUPFD, max(*numbers, *files) + 1) for fd in files]
    for fd in files:
        os.close(fd)
    for fd, number in zip(aside, numbers, strict=True):
        os.dup2(fd, number)
        os.close(fd)
    os.environ.update(variables)
    sys.argv = argv
    runpy.run_path(argv[0], run_name="__main__")
    sys.exit()


if __name__ == "__main__":
    runpy.run_path(sys.argv[2])["make_imports"](sys.argv[3:])
    # The collector would touch every object, and so make each child copy them.
    gc.freeze()
    serve(socket.socket(fileno=int(sys.argv[1])))
