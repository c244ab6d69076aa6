"""A chip's description as C++ reads it: lines for the library, and headers for what a cell knows as it compiles."""

from collections.abc import Iterator, Mapping
from functools import cache

import msgspec

from ascendc_sim.chips import DEFAULT_SOC, Chip, families, simulated_chips
from ascendc_sim.chips.description import Design, DTypes
from ascendc_sim.chips.releases import number_of


def environment(chip: Chip) -> dict[str, str]:
    return {"ASCENDC_SIM_CHIP": _lines(chip)}


def headers(chip: Chip, release: str | None = None) -> dict[str, bytes]:
    if release and number_of(release) < number_of(chip.family.first_release):
        release = chip.family.first_release  # the installed toolkit is for another chip
    return _headers(chip.family.design, [chip.family.design.dtypes], release)


def library_files() -> dict[str, bytes]:
    """One library serves every chip, so it has loops for the dtypes of all. Told nothing, it is the default chip."""
    default = simulated_chips()[DEFAULT_SOC]
    dtypes = [family.design.dtypes for family in families() if family.models and not family.own_headers]
    # A family with headers of its own also has its own loops for more dtypes, which a first build can do without.
    shared = {call for each in dtypes for call in (*each.single, *each.pairs)}
    for own in (family.design.dtypes for family in families() if family.own_headers):
        dtypes.append(
            DTypes(*({call: table[call] for call in table if call not in shared} for table in (own.single, own.pairs)))
        )
    files = _headers(default.family.design, dtypes)
    files["default_chip.inc"] = f'R"({_lines(default)})"\n'.encode()
    return {f"generated/{name}": text for name, text in files.items()}


@cache
def _lines(chip: Chip) -> str:
    design = chip.family.design
    keys = ("name", "software", "cores", "calls", "memories", "queues", "cost", "cycles", "simt")
    tables = {key: getattr(design, key) for key in keys}
    facts = {"soc": chip.name, "operator_names": chip.family.operator_names, "model": chip.model, **tables}
    return "".join(f"{key.removeprefix('.')}={value}\n" for key, value in _flattened(msgspec.to_builtins(facts)))


def _flattened(value: object, key: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(value, tuple) and value and isinstance(value[0], dict):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flattened(inner, f"{key}.{name}")
    elif isinstance(value, tuple):
        yield key, " ".join(map(str, value))
    else:
        yield key, int(value) if isinstance(value, bool) else value


def _headers(design: Design, dtypes: list[DTypes], release: str | None = None) -> dict[str, bytes]:
    facts = {
        "ASC_SOC_VERSION": design.software.soc_version,
        "ASC_ARCHITECTURE": design.software.macros["__NPU_ARCH__"],
        "ASC_HAS_COUPLED_CORES": int(design.cores.coupled),
        "ASC_SYSTEM_WORKSPACE_BYTES": design.software.system_workspace_bytes,
        **{f"ASC_BYTES_OF_{name}": memory.bytes for name, memory in design.memories.items()},
        **_united("ASC_DTYPES_OF_", [each.single for each in dtypes]),
        **_united("ASC_PAIRS_OF_", [each.pairs for each in dtypes]),
    }
    macros = {**design.software.macros, "ASC_CANN": number_of(release)}
    return {"ascendc_sim/chip.h": _defining(facts), "ascendc_sim/chip_macros.h": _defining(macros)}


def _united(prefix: str, tables: list[dict[str, str]]) -> dict[str, str]:
    calls: dict[str, dict[str, None]] = {}
    for table in tables:
        for call, dtypes in table.items():
            calls.setdefault(call, {}).update(dict.fromkeys(dtypes.split()))
    return {prefix + call: ", ".join(dtypes) for call, dtypes in calls.items()}


def _defining(macros: Mapping[str, object]) -> bytes:
    return "".join(["#pragma once\n", *(f"#define {name} {value}\n" for name, value in macros.items())]).encode()
