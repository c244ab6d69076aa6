"""Types and signatures as Ascend C spells them."""

import re

from clang.cindex import Cursor, Type

from ascendc_front_end.library import declaration_text

# As language.h numbers them.
_SPACES = {"21": "__gm__", "22": "__ubuf__", "23": "__cbuf__", "24": "__ca__", "25": "__cb__", "26": "__cc__"}
_SPACES |= {"41": "__fbuf__", "42": "__biasbuf__"}
_SPACE = re.compile(r"__attribute__\(\(address_space\((\d+)\)\)\)")
_FLOATS = {"_Float16": "half", "__bf16": "bfloat16_t"}
_FLOAT = re.compile(r"\b(?:_Float16|__bf16)\b")
_STARS = re.compile(r"(?<=[\w>]) ([*&]+)(?![*& ])(\w?)")
_UNNAMED_NAMESPACE = "(anonymous namespace)::"
_HIDDEN_PARAMETER = re.compile(r"(?:, )?(?:::)?(?:ascendc_sim::)?Site \w+(?: = \{[^{}]*\})?")
_TEMPLATE_GUARD = re.compile(r", (?:typename = )?(?:std::|ascendc_sim::)(?:enable_if_t|If\w+)<.*?(?=> (?!=)\w)")
_UNUSED_TEMPLATE = re.compile(r"template <typename Used = void> |, typename Used = void")
# What the simulator's headers take in place of one of CANN's types, or of its two forms of a mask.
_WRAPPERS = re.compile(r"(?:const )?ascendc_sim::(?:(\w*LanesOr\w+|\w*Mask\w*(?:<[^<>]*>)?)|(SitedIndex)|Format) ?&?")
_NOISE = re.compile(r"(?:::)?\b(?:AscendC|ascendc_sim)::|\b(?:inline|static|constexpr) ")


def has_space(text: str) -> bool:
    """clang shows a qualifier by its macro's name where it knows that."""
    return any(words in text for words in ("address_space(", "address space", *_SPACES.values()))


def spaces_in(text: str) -> frozenset[str]:
    return frozenset(name for name in _SPACES.values() if name in for_people(text))


def has_small_float(text: str) -> bool:
    return _FLOAT.search(text) is not None


def for_people(text: str) -> str:
    text = _SPACE.sub(lambda found: _SPACES.get(found[1], found[0]), _FLOAT.sub(lambda found: _FLOATS[found[0]], text))
    text = re.sub(r"address space '(\d+)'", lambda found: f"address space '{_SPACES.get(found[1], found[1])}'", text)
    return _STARS.sub(lambda found: f"{found[1]} {found[2]}".rstrip(), text)


def host_type(of: Type) -> str:
    """The host knows no address spaces."""
    text = _SPACE.sub("", of.get_canonical().spelling).replace(_UNNAMED_NAMESPACE, "")
    return " ".join(for_people(text).split())


def template_arguments(instance: Cursor) -> str:
    """Of a function template's instance, as text that names it again."""
    text, depth = "<" + declaration_text(instance).partition(f"{instance.spelling}<")[2], 0
    for at, character in enumerate(text):
        depth += (character == "<") - (character == ">")
        if depth == 0:
            return str(text[1:at].replace(_UNNAMED_NAMESPACE, ""))
    return ""


def signature(function: Cursor) -> str:
    """Without what only the simulator needs."""
    text = _HIDDEN_PARAMETER.sub("", declaration_text(function).removesuffix(" {}"))
    return as_in_cann(_UNUSED_TEMPLATE.sub("", _TEMPLATE_GUARD.sub("", " ".join(text.split()))))


def as_in_cann(text: str) -> str:
    """Without the simulator's wrappers of types, and without its namespaces."""
    text = _WRAPPERS.sub(lambda found: "<mask> " if found[1] else "int64_t " if found[2] else "const char* ", text)
    return for_people(_NOISE.sub("", text))
