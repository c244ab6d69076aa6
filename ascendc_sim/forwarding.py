"""The headers of CANN that only lead to one of ours."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def forwarded() -> dict[str, str]:
    """By a header's name, the one that it stands for."""
    groups = tomllib.loads(Path(__file__).with_name("forwarded_headers.toml").read_text(encoding="utf-8"))["group"]
    return {
        f"{folder}{name}.h": group["to"]
        for group in groups
        for folder in group["folders"]
        for name in group["names"].split()
    }


def forwarding_headers() -> dict[str, bytes]:
    return {name: f"#pragma once\n#include <{target}>\n".encode() for name, target in forwarded().items()}
