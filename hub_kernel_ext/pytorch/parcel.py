"""Carries an operator's values between the notebook and the worker.

A tensor travels as its whole storage and its view of that, so strides, offsets and aliases are the caller's own.
"""

import io
import pickle
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from hub_kernel_ext.runtime.arrays import Array


class _View(NamedTuple):
    tensor: int
    storage: int
    dtype: torch.dtype
    layout: tuple[int, list[int], list[int]]


def _layout(tensor: torch.Tensor) -> tuple[int, list[int], list[int]]:
    return int(tensor.storage_offset()), list(map(int, tensor.shape)), list(map(int, tensor.stride()))


def _bytes_of(storage: torch.UntypedStorage) -> torch.Tensor:
    return torch.empty(0, dtype=torch.uint8, device=storage.device).set_(storage)


class Parcel:
    """One side of one call. What it has sent or received comes back as the same objects, updated in place."""

    def __init__(self) -> None:
        self.tensors: list[torch.Tensor] = []
        self._storages: list[torch.UntypedStorage] = []
        self._received: dict[int, Array] = {}

    def send(self, value: object, path: Path) -> None:
        tensors = {each._cdata: index for index, each in enumerate(self.tensors)}
        storages = {each._cdata: index for index, each in enumerate(self._storages)}

        def view_of(each: object) -> _View | None:
            if not isinstance(each, torch.Tensor):
                return None
            tensor = each.resolve_conj().resolve_neg()
            storage = tensor.untyped_storage()
            if tensors.setdefault(tensor._cdata, len(self.tensors)) == len(self.tensors):
                self.tensors.append(tensor)
            if storages.setdefault(storage._cdata, len(self._storages)) == len(self._storages):
                self._storages.append(storage)
            return _View(tensors[tensor._cdata], storages[storage._cdata], tensor.dtype, _layout(tensor))

        pickler = pickle.Pickler(outline := io.BytesIO())
        pickler.persistent_id = view_of  # type: ignore[method-assign]
        pickler.dump(value)
        contents = [self._content(index) for index in range(len(self._storages))]
        with path.open("wb") as file:
            pickle.dump((contents, outline.getvalue()), file, protocol=5)

    def receive(self, path: Path) -> Any:
        with path.open("rb") as file:
            contents, outline = pickle.load(file)
        for index, (device, size, data) in enumerate(contents):
            if index == len(self._storages):
                self._storages.append(torch.empty(size, dtype=torch.uint8, device=device).untyped_storage())
            if data is not None:
                self._received[index] = data
                _bytes_of(self._storages[index]).resize_(size).copy_(torch.from_numpy(data))
        unpickler = pickle.Unpickler(io.BytesIO(outline))
        unpickler.persistent_load = self._tensor_of  # type: ignore[method-assign]
        return unpickler.load()

    def _content(self, index: int) -> tuple[str, int, Array | None]:
        """No data stands for a storage that has none, or that the other side has already."""
        storage = self._storages[index]
        device, size = str(storage.device), int(storage.nbytes())
        if device == "meta" or size == 0:
            return device, size, None
        data = _bytes_of(storage).cpu().numpy()
        return device, size, None if index in self._received and np.array_equal(data, self._received[index]) else data

    def _tensor_of(self, view: _View) -> torch.Tensor:
        storage = self._storages[view.storage]
        if view.tensor == len(self.tensors):
            self.tensors.append(torch.empty(0, dtype=view.dtype, device=storage.device))
        tensor = self.tensors[view.tensor]
        if tensor.untyped_storage()._cdata != storage._cdata or _layout(tensor) != view.layout:
            with torch.no_grad():
                tensor.set_(storage, *view.layout)
        return tensor
