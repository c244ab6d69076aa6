"""The editor's requests never hold up a run, whatever becomes of their process."""

import signal
import uuid

import psutil
import pytest
from editor_cells import in_class, in_kernel

KERNEL = in_kernel('printf("hi");', '--run "k[1](None)"')
MEMBER = in_class("queue.En‸")


def test_a_cold_cache_answers_from_the_manual_and_prepares_meanwhile(cold_editor):
    asked, run = cold_editor.send("complete", in_kernel("DataCopyP‸")), cold_editor.client.execute("1")
    replies = [cold_editor.client.get_shell_msg(timeout=240) for _ in range(2)]
    assert [each["parent_header"]["msg_id"] for each in replies] == [run, asked]
    assert "DataCopyPad" in replies[1]["content"]["matches"]
    assert cold_editor.matches(MEMBER) == ["EnQue"]


@pytest.mark.parametrize("fate", [signal.SIGSTOP, signal.SIGKILL], ids=["hung", "killed"])
def test_a_run_goes_on_without_the_editors_process(new_editor, fate):
    editor = new_editor
    assert editor.matches(MEMBER) == ["EnQue"]
    (process,) = psutil.Process(editor.manager.provisioner.pid).children()
    process.send_signal(fate)
    if fate == signal.SIGSTOP:
        reply = editor.ask_once("inspect", in_kernel("Abs(‸"))
        assert reply["found"] and reply["metadata"]["ascendc_hub"]["provisional"]
    editor.run(f"{KERNEL}// {uuid.uuid4()}")
    if fate == signal.SIGSTOP:
        process.kill()
    assert editor.matches(MEMBER) == ["EnQue"]


def test_loading_again_gives_one_reply_to_a_request(editor):
    editor.run("%reload_ext hub_kernel_ext\n%load_ext hub_kernel_ext.server.preload")
    assert editor.matches(MEMBER) == ["EnQue"]
    asked = [editor.send("complete", MEMBER) for _ in range(3)]
    assert sorted(editor.client.get_shell_msg(timeout=240)["parent_header"]["msg_id"] for _ in asked) == sorted(asked)


def test_every_place_in_a_broken_cell_gets_a_reply(editor):
    cell = "%%ascendc -D --run \"a(' -I\ntemplate <class> template <int N, > struct { )]> a<<<b{{ \0 R\"( '\\"
    for at in range(len(cell) + 1):
        for verb in ("complete", "inspect"):
            assert "ascendc_hub" not in editor.ask(verb, f"{cell[:at]}‸{cell[at:]}")["metadata"]
