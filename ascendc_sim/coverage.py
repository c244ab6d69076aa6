"""Tells a name or header that the simulator lacks from one that the learner misspelt."""

import re
from functools import cache

from ascendc_sim.build import ROOT
from ascendc_sim.chips import DEFAULT_SOC, Family, families, simulated_chips

_ACL_CALL = re.compile(r"acl(rt|nn|mdl|op|prof)[A-Z]")
_ASCENDC = re.compile(r"^namespace AscendC \{(.*?)^\}  // namespace AscendC", re.MULTILINE | re.DOTALL)
_CANN_HEADER = re.compile(
    r"(acl|aclnn|aclnnop|adv_api|ascendc|basic_api|c_api|exe_graph|graph|hccl|lib|platform|register|simt_api|tensor_api|tiling)/"
    r"|kernel_(operator_|struct_|(base_types|common|log|tensor|tpipe|type|utils|\w+_intf)\.h)|utils/(base|debug|std)/"
)


@cache
def _headers() -> list[str]:
    return [path.read_text(encoding="utf-8") for path in (ROOT / "include").rglob("*") if path.is_file()]


@cache
def _declared() -> frozenset[str]:
    return frozenset(word for text in _headers() for word in re.findall(r"\w+", re.sub(r"//.*", "", text)))


def is_in_ascendc(name: str) -> bool:
    """Whether the namespace AscendC has a type or a function of this name."""
    declares = re.compile(rf"^(?:(?:enum )?class|struct|using|ASC_API .*) {re.escape(name)}\b", re.MULTILINE)
    return any(declares.search(body) for text in _headers() for body in _ASCENDC.findall(text))


def is_declared(name: str) -> bool:
    """Whether the name occurs in the simulator's headers."""
    return name in _declared()


def family_with_name(name: str, family: Family) -> Family | None:
    """Another that has this name, where this one does not."""
    from ascendc_sim.manual.declarations import declared  # only a failed build pays for the manual

    if name in family.own_names or name in family.design.not_simulated:
        return None
    if name in declared() and declared()[name].not_on == family.architecture:
        return simulated_chips()[DEFAULT_SOC].family
    is_cann = name in family.design.of_other_chips or name.startswith("asc_")
    others = (each for each in families() if each.own_headers and each is not family)
    return next(
        (each for each in others if name in each.own_names or (is_cann and name in each.design.not_simulated)), None
    )


def code_for_missing_name(name: str, family: Family, *, has_suggestion: bool) -> str | None:
    """The finding for a name that the compiler did not know, or None if the mistake is an ordinary one."""
    if name in family.design.not_simulated or (_ACL_CALL.match(name) and not has_suggestion and not is_declared(name)):
        return "not-simulated.name"
    return "unsupported.name" if name in family.design.of_other_chips else None


def family_with_dtypes(call: str, dtypes: str, family: Family) -> Family | None:
    """Another whose call takes this dtype, or this pair as dst(src)."""
    for each in (each for each in families() if each.own_headers and each is not family):
        if any(
            dtypes in table.get(call, "").split() for table in (each.design.dtypes.single, each.design.dtypes.pairs)
        ):
            return each
    return None


def is_cann_header(name: str) -> bool:
    return _CANN_HEADER.match(name) is not None
