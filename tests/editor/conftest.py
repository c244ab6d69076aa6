"""A real kernel, asked as a client asks it."""

import os
import time
from contextlib import contextmanager

import pytest
from helpers import ROOT
from jupyter_client.manager import start_new_kernel

PATIENCE_SECONDS = 240
CURSOR = "‸"


class Editor:
    def __init__(self, manager, client, folder):
        self.manager, self.client, self.folder = manager, client, folder

    def run(self, code):
        reply = self.client.execute_interactive(code, timeout=PATIENCE_SECONDS, output_hook=lambda _: None)
        assert reply["content"]["status"] == "ok", reply["content"]

    def send(self, verb, cell, **options):
        return getattr(self.client, verb)(cell.replace(CURSOR, ""), cell.index(CURSOR), **options)

    def ask_once(self, verb, cell):
        reply = self.send(verb, cell, reply=True, timeout=PATIENCE_SECONDS)["content"]
        assert reply["status"] == "ok", "".join(reply["traceback"])
        return reply

    def ask(self, verb, cell):
        """Until the answer is the front end's."""
        deadline = time.monotonic() + PATIENCE_SECONDS / 4
        while "ascendc_hub" in (reply := self.ask_once(verb, cell))["metadata"]:
            assert time.monotonic() < deadline, "The front end never answered."
            time.sleep(0.05)
        return reply

    def matches(self, cell):
        return self.ask("complete", cell)["matches"]

    def types(self, cell):
        return {each["text"]: each for each in self.ask("complete", cell)["metadata"]["_jupyter_types_experimental"]}

    def help(self, cell, mime="text/plain"):
        reply = self.ask("inspect", cell)
        assert reply["found"] == bool(reply["data"])
        return reply["data"].get(mime, "")


@contextmanager
def started(folder, **variables):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "IPYTHONDIR": str(folder / ".ipython")} | variables
    manager, client = start_new_kernel(PATIENCE_SECONDS, cwd=str(folder), env=environment)
    try:
        editor = Editor(manager, client, folder)
        editor.run("%load_ext hub_kernel_ext\nDataFrame_of_python = 1")
        yield editor
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture(scope="session")
def editor(tmp_path_factory):
    with started(tmp_path_factory.mktemp("editor")) as editor:
        yield editor


@pytest.fixture
def new_editor(tmp_path):
    with started(tmp_path) as editor:
        yield editor


@pytest.fixture
def cold_editor(tmp_path):
    with started(tmp_path, ASCENDC_HUB_CACHE=str(tmp_path / "cache"), ASCENDC_HUB_PREBUILT="") as editor:
        yield editor
