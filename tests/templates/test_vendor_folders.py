"""On an NPU the libraries may be the vendor's. Small folders with their entry headers stand in for them."""

import pytest
from helpers import cell

from hub_kernel_ext import HubError

NPU = "--backend npu"


@pytest.fixture(autouse=True)
def no_libraries(toolkit, monkeypatch):
    monkeypatch.delenv("ATVC_PATH", raising=False)
    monkeypatch.delenv("ATVOSS_PATH", raising=False)


def install(library, folder):
    (folder / "common").mkdir(parents=True)
    (folder / "inner").mkdir()
    (folder / f"{library}.h").write_text('#include "inner/entry.h"\n')
    (folder / "inner/entry.h").write_text('#include "common/name.h"\n')
    (folder / "common/name.h").write_text(f'const char* {library} = "vendor {library}";\n')


def test_each_variable_selects_a_library_that_keeps_its_own_headers(tmp_path, monkeypatch):
    install("atvc", tmp_path / "one")
    install("atvoss", tmp_path / "other checkout/include")
    monkeypatch.setenv("ATVC_PATH", str(tmp_path / "one"))
    monkeypatch.setenv("ATVOSS_PATH", str(tmp_path / "other checkout"))
    source = '#include <cstdio>\n#include "atvc.h"\n#include "atvoss.h"\nint main() { printf("%s, %s", atvc, atvoss); }'
    assert cell(source, NPU).stdout == "vendor atvc, vendor atvoss"


@pytest.mark.parametrize(
    ("header", "variable"), [("reduce/host/reduce_host.h", "ATVC_PATH"), ("atvoss.h", "ATVOSS_PATH")]
)
def test_a_wrong_variable_is_named(header, variable, tmp_path, monkeypatch):
    source = f'#include "{header}"\nint main() {{}}'
    monkeypatch.setenv(variable, str(tmp_path))
    with pytest.raises(HubError, match=f"{variable} names, and .* has no"):
        cell(source, NPU)


def test_atvoss_is_refused_on_an_older_chip(tmp_path, monkeypatch):
    install("atvoss", tmp_path)
    monkeypatch.setenv("ATVOSS_PATH", str(tmp_path))
    with pytest.raises(HubError, match="targets Ascend 950"):
        cell('#include "atvoss.h"\nusing Tag = Atvoss::Arch::DAV_3510;\nint main() {}', NPU)
