"""Reads the declarations out of the preprocessed headers, and leaves out all that is the simulator's own."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ascendc_sim.manual.declarations import Declaration, Form, Variable

Tokens = Sequence[str]

_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"|/\*.*?\*/|//[^\n]*|\d[\w.\']*|\w+|::|\.\.\.|->|<<|<=|\S', re.DOTALL)
_MACRO = re.compile(r"^#(define|undef) (\w+)(?:\(([^)]*)\))?.*|^#.*", re.MULTILINE)
_SPACE = re.compile(r"__attribute__\(\(address_space\((\d+)\)\)\)")
_SPACES = {"21": "__gm__", "22": "__ubuf__", "23": "__cbuf__", "24": "__ca__", "25": "__cb__", "26": "__cc__"}
_SPACES |= {"41": "__fbuf__", "42": "__biasbuf__"}
_ATTRIBUTE = re.compile(r"__attribute__\(\((?:[^()]|\([^()]*\))*\)\)|\[\[\w+\]\]")
_CLOSERS = {"(": ")", "{": "}", "[": "]", "<": ">"}
_SPECIFIERS = {"inline", "explicit", "extern", "virtual", "constexpr", "__thread", '"C"'}
_TYPE_WORDS = {"typename", "class", "auto", "const", "int", "char", "long", "short", "unsigned", "bool", "float"}
_RELEASE = re.compile(r'since=([\d.]+);name=(?:Std::)?(\w+)[^;"]*(?:;instead=([^"]*))?')
# An overload that exists only to say that it cannot be used.
_REFUSAL = re.compile(r"static_assert \( sizeof \( \w+ \) = = 0 |ascendc_sim :: refuse_on_a_cube")
_GIVEN_BY_THE_BUILD = "simd::Turns"  # an overload with this parameter is called only by a rewritten source
# The simulator's stand-ins for the types of parameters, with CANN's types. A mask stands for two overloads.
_MASKS = {
    "LanesOrBits": ("uint64_t", "uint64_t"),
    "LanesOrConstBits": ("uint64_t", "const uint64_t"),
    "IntLanesOrConstBits": ("int32_t", "const uint64_t"),
    "FusedMask<ascendc_sim::Fused::MulAddDst>": ("uint64_t", "const uint64_t"),
    "FusedMask": ("uint64_t", "uint64_t"),
}
_STAND_INS = {
    r"const ascendc_sim::Format&": "__gm__ const char*",
    r"typename std::common_type<(\w+)>::type": r"\1",
    r"ascendc_sim::simt::Plain<(\w+)>": r"\1",
    r"__gm__ ascendc_sim::Yielding<T>\*": "__gm__ T*",
    r"const ascendc_sim::simd::IndexesOf<T>&": "const auto&",
    r"ascendc_sim::SitedIndex": "uint32_t",
    r"ascendc_sim::CopyBlock(In|Out)": "auto",
    r"ascendc_sim::Span<(.*)>": r"const std::vector<\1>&",
    r".*ascendc_sim::Either<[\w:]*?(\w+),.*": r"\1&",
    r"ascendc_sim::TilingFunction": "TilingKernelFunc",
    r"ascendc_sim::ShapeFunction": "InferShapeKernelFunc",
    r"ascendc_sim::DTypeFunction": "InferDataTypeKernelFunc",
}
# Those that only choose an overload, or delay an assertion.
_OWN_TEMPLATE_PARAMETER = re.compile(r"enable_if|ascendc_sim|^typename = |\b[Uu]sed = ")
# Classes whose fields are ours, though C++ makes them public.
_OPAQUE = ("AscendC::int4b_t", "optiling::TilingDef")
_PUBLIC_NAMES = {"BasicMatmul": "Matmul"}
_OWN_MEMBERS = re.compile(r"[a-z]\w*|~.*|operator(?!\[\]|\(\)).*")


def declarations_in(text: str) -> dict[str, Declaration]:
    """`text` is what the preprocessor makes of the headers, with their comments and their macros' definitions."""
    reader = _Reader()
    for directive, name, parameters in (match.groups() for match in _MACRO.finditer(text)):
        if directive == "define":
            names = () if parameters is None else [each.strip() for each in parameters.split(",")]
            forms = [Form(tuple(Variable("", each) for each in names if each))] if names else []
            reader.found[name] = Declaration("macro", forms=forms)
        elif directive:
            reader.found.pop(name, None)
    code = _ATTRIBUTE.sub("", _SPACE.sub(lambda match: _SPACES[match[1]], _MACRO.sub("", text)))
    reader.read(list(_uncommented(_TOKEN.findall(code))), "")
    return _public(reader.found)


def _uncommented(tokens: Tokens) -> Iterator[str]:
    """A comment of one word names a parameter that the simulator does not use."""
    for token in tokens:
        if named := re.fullmatch(r"/\*(\w+)\*/", token):
            yield named[1]
        elif not token.startswith(("/*", "//")):
            yield token


class _Reader:
    def __init__(self) -> None:
        self.found: dict[str, Declaration] = {}
        self._protected: dict[str, Declaration] = {}  # which a derived class may make public

    def read(self, tokens: Tokens, scope: str, owner: Declaration | None = None, access: str = "public") -> None:
        at = 0
        while at < len(tokens):
            if tokens[at] in ("public", "protected", "private"):
                access, at = tokens[at], at + 2
                continue
            head, body, at = _statement(tokens, at)
            if head and access == "public":
                self._declare(head, body, scope, owner)
            elif head and access == "protected":
                (aside := _Reader())._declare(head, body, "", Declaration("class"))
                self._protected |= aside.found

    def _declare(self, head: Tokens, body: Tokens | None, scope: str, owner: Declaration | None) -> None:
        template: tuple[Variable, ...] = ()
        if head[0] == "template":
            end = _partner(head, 1)
            template, head = tuple(map(_variable, _split(head[2:end]))), head[end + 1 :]
        if is_typedef := head[0] == "typedef":
            head = head[1:]
        words = [each for each in head if each not in _SPECIFIERS]
        if words in ([], ["union"]):
            self.read(body or (), scope, owner)
        elif words == ["struct"]:
            self.read(body or (), scope, Declaration("class"))
        elif words[0] == "namespace":
            self.read(body or (), f"{scope}{''.join(words[1:])}::")
        elif words[0] == "enum" and body is not None:
            self._enum(words, body, scope)
        elif words[0] in ("class", "struct") and body is not None:
            self._class(words, body, scope, template)
        elif words[0] == "using" and words[2:3] == ["="] and owner is None:
            target = re.split("[<*]", _text(words[3:]))[0].rpartition("::")[2]
            alias = Declaration("alias", template=template, bases=[target], value=_text(words[3:]))
            self.found.setdefault(scope + words[1], alias)
        elif words[0] == "using":
            names = (each[-1] for each in _split(words) if owner is not None and each[-1] in self._protected)
            self.found |= {scope + name: replace(self._protected[name]) for name in names}
        elif is_typedef or words[0] in ("friend", "static_assert", "class", "struct", "enum"):
            return
        elif (opening := _parameters_start(words)) is not None:
            self._function(words, opening, body, scope, owner, template)
        elif owner is None:
            for each in _variables(words):
                constant = Declaration("constant", fields=[each])
                self.found.setdefault(scope + each.name, constant)
        elif len(words) == 1:  # the name after a struct that has none of its own
            owner.fields.append(Variable("struct", words[0]))
        elif "static" not in words:
            owner.fields += [each for each in _variables(words) if not each.name.endswith("_")]

    def _enum(self, words: Tokens, body: Tokens, scope: str) -> None:
        is_scoped = words[1:2] == ["class"]
        if name := "".join(words[1 + is_scoped : 2 + is_scoped]):
            values = [Variable("", each[0]) for each in _split(body, brackets="(")]
            self.found[scope + name] = Declaration("enum", fields=values, is_scoped=is_scoped)

    def _class(self, words: Tokens, body: Tokens, scope: str, template: tuple[Variable, ...]) -> None:
        if words[2:3] == ["<"]:
            return
        parents = _split(words[words.index(":") + 1 :]) if ":" in words else []
        bases = [re.split("[ :]", _text(each).partition("<")[0])[-1] for each in parents]
        self.found[scope + words[1]] = owner = Declaration("class", template=template, bases=bases)
        self.read(body, f"{scope}{words[1]}::", owner, "public" if words[0] == "struct" else "private")

    def _function(
        self,
        words: Tokens,
        opening: int,
        body: Tokens | None,
        scope: str,
        owner: Declaration | None,
        template: tuple[Variable, ...],
    ) -> None:
        start = words.index("operator") if "operator" in words[:opening] else opening - 1
        start -= words[start - 1 : start] == ["~"]
        name, closing = "".join(words[start:opening]), _partner(words, opening)
        rest = words[closing + 1 :]
        if "delete" in rest or _REFUSAL.match(" ".join(body or ())) or words[start - 1 : start] == ["::"]:
            return
        parameters = [_variable(each) for each in _split(words[opening + 1 : closing]) if each != ["void"]]
        if any(each.type.endswith(_GIVEN_BY_THE_BUILD) for each in parameters):
            return
        # A constructor's parameter is best known by the field that it sets.
        fields = {given: field for field, given in re.findall(r"(\w+) [({] (\w+) [)\[]", " ".join(rest))}
        public = {given: field for given, field in fields.items() if field[0].islower() and not field.endswith("_")}
        parameters = [replace(each, name=public.get(each.name, each.name)) for each in parameters]
        releases = _RELEASE.findall(" ".join(body or ()).replace('" "', ""))
        since, instead = next(((since, instead) for since, call, instead in releases if call == name), ("", ""))
        form = Form(tuple(parameters), template, _text(words[:start]), rest[:1] == ["const"], since, instead)
        if owner is not None and f"::{scope}".endswith(f"::{name}::"):
            # Some objects are made only by the simulator.
            owner.forms += [each for each in _public_forms(form) if "ascendc_sim" not in repr(each)]
        elif (owner is None or not _OWN_MEMBERS.fullmatch(name)) and (forms := _public_forms(form)):
            known = self.found.setdefault(scope + name, Declaration("function")).forms
            known += [each for each in forms if each not in known]


def _statement(tokens: Tokens, at: int) -> tuple[Tokens, Tokens | None, int]:
    """Its words, its body if it has one, and where the next starts."""
    start = at
    while tokens[at] != ";":
        if tokens[at] == "template" and at == start:
            at = _partner(tokens, at + 1)
        elif tokens[at] == "{" and _opens_body(tokens[start:at]):
            end = _partner(tokens, at)
            head, body = list(tokens[start:at]), tokens[at + 1 : end]
            if head[0] != "typedef":
                return head, body, end + 1
            return [*head[:2], tokens[end + 1]], body, end + 2
        elif tokens[at] in "({[":
            at = _partner(tokens, at)
        at += 1
    return tokens[start:at], None, at + 1


def _opens_body(head: Tokens) -> bool:
    """Other braces hold a first value."""
    if head[0] == "template":
        head = head[_partner(head, 1) + 1 :]
    if {"namespace", "class", "struct", "union", "enum", '"C"'} & set(head[:2]):
        return True
    return head[-1] in (")", "}", "const", "noexcept", "override")


def _partner(tokens: Tokens, at: int) -> int:
    opener, depth, end = tokens[at], 0, at
    while end < len(tokens):
        depth += (tokens[end] == opener) - (tokens[end] == _CLOSERS[opener])
        if depth == 0:
            return end
        # Inside parentheses, < compares.
        end = (_partner(tokens, end) if opener == "<" and tokens[end] == "(" else end) + 1
    raise ValueError(f"an unclosed bracket in: {' '.join(tokens[max(at - 8, 0) : at + 8])}")


def _outside(tokens: Tokens, brackets: str = "({[<") -> Iterator[int]:
    """The positions that no bracket encloses."""
    at = 0
    while at < len(tokens):
        yield at
        opens = tokens[at] in brackets and _CLOSERS[tokens[at]] in tokens[at:]
        at = (_partner(tokens, at) if opens else at) + 1


def _split(tokens: Tokens, brackets: str = "({[<") -> list[Tokens]:
    commas = [at for at in _outside(tokens, brackets) if tokens[at] == ","]
    parts = (tokens[start + 1 : end] for start, end in zip([-1, *commas], [*commas, len(tokens)], strict=True))
    return [each for each in parts if each]


def _parameters_start(words: Tokens) -> int | None:
    if "operator" in words:
        return words.index("(", words.index("operator") + 2)
    first = next((at for at in _outside(words) if words[at] in ("(", "=")), None)
    return first if first and words[first] == "(" and words[first + 1] != "*" else None


def _variables(words: Tokens) -> list[Variable]:
    first, *others = _split(words)
    leader = _variable(first)
    return [leader, *(_variable([leader.type, *each]) for each in others)]


def _variable(tokens: Tokens) -> Variable:
    if pointer := re.fullmatch(r"(.*) \( \* (\w*) ?\) \( (.*) \)", " ".join(tokens)):
        return Variable(f"{_text(pointer[1].split())} (*", pointer[2], extent=f")({_text(pointer[3].split())})")
    marks = {tokens[at]: at for at in reversed(list(_outside(tokens)))}
    end = min(marks.get("=", len(tokens)), marks.get("{", len(tokens)))
    default = _text(tokens[end + (tokens[end : end + 1] == ["="]) :])
    stop = min(end, marks.get("[", end))
    stop -= tokens[stop - 1] == ")"  # a reference to an array
    words, extent = tokens[:stop], _text(tokens[stop:end])
    has_type = any(each not in ("const", *_SPACES.values()) for each in words[:-1])
    if has_type and words[-1].isidentifier() and words[-1] not in _TYPE_WORDS and words[-2] != "::":
        return Variable(_text(words[:-1]), words[-1], default, extent)
    return Variable(_text(words), "", default, extent)


def _text(tokens: Tokens) -> str:
    text = re.sub(r" ?(::|[<(\[]) ?|(\{) | ([>)\]},*&]|\.\.\.)", lambda m: m[m.lastindex or 0], " ".join(tokens))
    return re.sub(r"(?<!\w)(::)?AscendC::|(?<=^-) ", "", text).replace("(&", " (&").replace("template<", "template <")


def _public_forms(form: Form) -> list[Form]:
    if any("IfScalarOf" in each.type for each in form.template):
        return []  # the same call again, with its scalar's type spelled out
    if any(each.type.endswith("Untyped") for each in form.parameters):
        return []  # our own conversion
    parameters = [_as_in_cann(each) for each in form.parameters if not each.type.endswith("Site")]
    if {"src", "src1"} <= {each.name for each in parameters}:
        parameters = [replace(each, name="src0") if each.name == "src" else each for each in parameters]
    choices = [_spellings(each) for each in parameters]
    form = replace(form, result=_as_in_cann(Variable(form.result)).type)
    return [
        replace(form, parameters=tuple(each[pick] for each in choices), template=_public_template(form.template))
        for pick in ((0, -1) if any(len(each) > 1 for each in choices) else (0,))
    ]


def _as_in_cann(variable: Variable) -> Variable:
    matches = ((re.fullmatch(pattern, variable.type), public) for pattern, public in _STAND_INS.items())
    return next((replace(variable, type=match.expand(public)) for match, public in matches if match), variable)


def _spellings(parameter: Variable) -> list[Variable]:
    for name, (length, word) in _MASKS.items():
        if f"ascendc_sim::{name}" in parameter.type:
            return [Variable(length, parameter.name), Variable(word, parameter.name, extent="[]")]
    return [parameter]


def _public_template(template: tuple[Variable, ...]) -> tuple[Variable, ...]:
    return tuple(each for each in map(_as_in_cann, template) if not _OWN_TEMPLATE_PARAMETER.search(str(each)))


def _public(found: dict[str, Declaration]) -> dict[str, Declaration]:
    """A class has what it inherits from one of the simulator's as its own."""
    for name, each in [each for each in found.items() if each[1].kind == "class"]:
        for base in [base for base in each.bases if f"ascendc_sim::{base}" in found]:
            inside = f"ascendc_sim::{base}::"
            each.bases.remove(base)
            each.own_names.append(base)
            each.fields[:0] = found[f"ascendc_sim::{base}"].fields
            found |= {f"{name}::{key.removeprefix(inside)}": found[key] for key in found if key.startswith(inside)}
    for own, public in _PUBLIC_NAMES.items():
        made, alias = found[f"AscendC::{own}"], found.pop(f"AscendC::{public}")
        made.template, made.own_names = alias.template, [*made.own_names, own]
        found = {name.replace(own, public): each for name, each in found.items()}
        for each in found.values():
            if each.bases == [own]:
                each.bases, each.value = [public], ""
    for name in _OPAQUE:
        found[name].fields, found[name].forms = [], []
    constants = (each.fields[0] for each in found.values() if each.kind == "constant")
    numbers = {each.name: each.default for each in constants if each.default.isdigit()}
    for each in found.values():
        each.fields = [replace(field, default=numbers.get(field.default, field.default)) for field in each.fields]
        each.template = _public_template(each.template)
        each.fields = [field for field in each.fields if "ascendc_sim" not in field.type]
        each.value = "" if "ascendc_sim" in each.value or each.value.startswith("_") else each.value
    return {name: each for name, each in found.items() if "ascendc_sim" not in name}
