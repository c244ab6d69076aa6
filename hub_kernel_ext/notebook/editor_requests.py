"""Takes a kernel's `complete_request` and `inspect_request` for kernel cells. Those for Python pass through."""

import asyncio
import inspect
import re
import traceback
from argparse import ArgumentParser
from collections.abc import Awaitable, Callable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hub_kernel_ext.editor.answers import Answers

_KERNEL_CELL = re.compile(r"\ufeff?\s*%%ascendc(?:_file)?(?!\S)")
_Handler = Callable[[Any, Any, dict[str, Any]], Any]


def take_editor_requests(shell: Any, parsers: Mapping[str, ArgumentParser]) -> None:
    """Does nothing in a shell that has no kernel."""
    kernel = getattr(shell, "kernel", None)
    handlers = getattr(kernel, "shell_handlers", {})
    requests = _Requests(kernel, parsers)
    for verb in ("complete", "inspect"):
        if usual := handlers.get(f"{verb}_request"):
            handlers[f"{verb}_request"] = partial(requests.handle, verb, usual)


async def _awaited(result: Any) -> Any:
    """Releases of ipykernel differ in which of their methods are coroutines."""
    return await result if inspect.isawaitable(result) else result


class _Requests:
    def __init__(self, kernel: Any, parsers: Mapping[str, ArgumentParser]) -> None:
        self._kernel, self._parsers = kernel, parsers
        self._pending: set[asyncio.Task[None]] = set()  # the loop keeps only weak references

    @cached_property
    def _answers(self) -> "Answers":
        from hub_kernel_ext.editor.answers import Answers  # on first use, to keep `%load_ext` quick

        return Answers(
            self._parsers,
            _exercise_ids,
            _file_of_exercise,
            lambda code, offset: _awaited(self._kernel.do_complete(code, offset)),
            lambda code, offset: _awaited(self._kernel.do_inspect(code, offset)),
        )

    async def handle(self, verb: str, usual: _Handler, stream: Any, ident: Any, request: dict[str, Any]) -> None:
        code, offset = request["content"].get("code"), request["content"].get("cursor_pos")
        if not (isinstance(code, str) and _KERNEL_CELL.match(code)):
            await _awaited(usual(stream, ident, request))
            return
        offset = min(max(offset, 0), len(code)) if isinstance(offset, int) else len(code)
        send = partial(self._kernel.session.send, stream, f"{verb}_reply", parent=request, ident=ident)
        # The reply follows when it is ready. Waiting for it here would hold up a run that is sent meanwhile.
        task = asyncio.create_task(_reply(getattr(self._answers, verb)(code, offset), send))
        self._pending.add(task)
        task.add_done_callback(self._pending.discard)


async def _reply(answer: Awaitable[dict[str, Any]], send: Callable[[dict[str, Any]], object]) -> None:
    try:
        content = await answer
    except Exception as error:
        lines = traceback.format_exception(error)
        content = {"status": "error", "ename": type(error).__name__, "evalue": str(error), "traceback": lines}
    send(content)


def _exercise_ids() -> list[str]:
    from hub_kernel_ext.course.exercise import exercises_by_id

    return sorted(exercises_by_id())


def _file_of_exercise(name: str) -> Path | None:
    from hub_kernel_ext.course.exercise import exercises_by_id
    from hub_kernel_ext.course.own_project import place_of_cell

    exercise = exercises_by_id().get(name)
    return place_of_cell(exercise, own_files=True) if exercise and exercise.manifest.stands_for else None
