"""`--cann`, and the release that is assumed without it."""

import platform

import pytest
from helpers import cell

from hub_kernel_ext import HubError
from hub_kernel_ext.backends import describe_backend

PRINTS_RELEASE = '#include <cstdio>\nint main() { std::printf("%d", ASC_CANN); }'
INSTALL_INFO = f"{platform.machine()}-linux/ascend_toolkit_install.info"


@pytest.fixture
def install(tmp_path, monkeypatch):
    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)

    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path))
    return write


def test_the_option_outranks_the_installed_toolkit(install):
    assert [cell(PRINTS_RELEASE, line).stdout for line in ("", "--cann 8.5")] == ["0", "805"]
    install(INSTALL_INFO, "package_name=Ascend-cann-toolkit\nversion=9.1.0\n")
    assert [cell(PRINTS_RELEASE, line).stdout for line in ("", "--cann 8.5", "--cann any")] == ["901", "805", "0"]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("toolkit/version.info", "Version=8.5.0-beta.1\n", "8.5, since 8.5.0-beta.1 is installed"),
        ("compiler/version.info", "required_version=1.0\nVersion=9.0.1\n", "9.0, since 9.0.1"),
        (INSTALL_INFO, "version=10.0.RC1\n", "9.1, since 10.0.RC1"),
        (INSTALL_INFO, "version=8.3.RC1\n", "8.5, since 8.3.RC1"),
        (INSTALL_INFO, "version=\n", "any of 8.5, 9.0, 9.1"),
    ],
)
def test_the_nearest_release_to_the_installed_one_is_named(install, name, text, said):
    install(name, text)
    assert f"CANN:     {said}" in describe_backend()


def test_an_unknown_release_is_refused(monkeypatch):
    with pytest.raises(HubError, match=r"--cann must be one of 8.5, 9.0, 9.1 or any, not '9'"):
        cell(PRINTS_RELEASE, "--cann 9")
    monkeypatch.setenv("ASCENDC_HUB_CANN", "latest")
    with pytest.raises(HubError, match="ASCENDC_HUB_CANN must be one of"):
        cell(PRINTS_RELEASE)
