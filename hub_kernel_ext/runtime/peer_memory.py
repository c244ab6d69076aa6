"""Copies straight between this process's memory and a child's, which Linux allows to a parent unless told not to."""

import ctypes
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

# An address in the child, and the bytes here.
Transfer = tuple[int, NDArray[np.uint8]]

_Stretch = ctypes.c_size_t * 2
_libc = ctypes.CDLL(None, use_errno=True)
# Memory is no quicker for more threads, and one is not worth waking for less.
_MOST_THREADS, _BYTES_FOR_A_THREAD = 4, 2 << 20
_MOST_AT_ONCE = 1 << 30


class PeerMemory:
    """Its copies raise OSError, also once the child has ended."""

    def __init__(self, pid: int) -> None:
        self._pid = pid

    def write(self, transfers: Sequence[Transfer]) -> None:
        self._copy(_libc.process_vm_writev, transfers)

    def read(self, transfers: Sequence[Transfer]) -> None:
        self._copy(_libc.process_vm_readv, transfers)

    def _copy(self, call: Callable[..., int], transfers: Sequence[Transfer]) -> None:
        worthwhile = sum(data.size for _, data in transfers) // _BYTES_FOR_A_THREAD
        shares = min(worthwhile, _MOST_THREADS, len(os.sched_getaffinity(0))) or 1
        copy = partial(self._copy_share, call, transfers, shares)
        others = [_helpers(os.getpid()).submit(copy, share) for share in range(1, shares)]
        copy(0)
        for other in others:
            other.result()

    def _copy_share(self, call: Callable[..., int], transfers: Sequence[Transfer], shares: int, share: int) -> None:
        one, no_flags = ctypes.c_ulong(1), ctypes.c_ulong(0)
        for address, data in transfers:
            at, end = (data.size * edge // shares for edge in (share, share + 1))
            while size := min(end - at, _MOST_AT_ONCE):
                copied = call(
                    self._pid, _Stretch(data.ctypes.data + at, size), one, _Stretch(address + at, size), one, no_flags
                )
                if copied < 0:
                    raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
                at += copied


@cache
def _helpers(pid: int) -> ThreadPoolExecutor:
    """By process, since threads do not survive a fork."""
    return ThreadPoolExecutor(_MOST_THREADS - 1)
