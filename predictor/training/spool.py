"""A list that lives on disk, so that memory does not grow with the number of cases."""

import pickle
from array import array
from collections.abc import Iterator
from typing import BinaryIO, Generic, TypeVar

_Item = TypeVar("_Item")


class Spool(Generic[_Item]):
    """`file` is an unnamed temporary file: only what this process pickled is ever unpickled."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._starts = array("q", [0])

    def append(self, item: _Item) -> None:
        self._file.seek(self._starts[-1])
        self._starts.append(self._starts[-1] + self._file.write(pickle.dumps(item)))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: int) -> _Item:
        self._file.seek(self._starts[index])
        item: _Item = pickle.loads(self._file.read(self._starts[index + 1] - self._starts[index]))
        return item

    def __iter__(self) -> Iterator[_Item]:
        return (self[index] for index in range(len(self)))
