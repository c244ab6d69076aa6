"""The catalogue as Markdown, for `ascendc-hub explain` and for docs/findings.md."""

from hub_kernel_ext import catalogue
from hub_kernel_ext.base.rewording import with_comments
from hub_kernel_ext.base.words import commas, tr, tr_later, translated, trc
from hub_kernel_ext.catalogue.templates import severity_name

_INTRODUCTION = tr_later("""\
# Findings

A finding names one mistake: the line, the buffer or argument, the numbers, what a device would do and the likely fix.
An error fails the cell or the command, and a warning does not. `ascendc-hub explain KIND` prints a section of this
page, and `ascendc-hub explain --markdown` writes all of it from `hub_kernel_ext/catalogue/`.
[The simulator](simulator.md) says what no finding can tell you.

Each example is a whole cell. Those that launch a kernel use these arrays:

```python
x, y = np.ones(256, np.float32), np.zeros(256, np.float32)
```
""")


def overview(*, linked: bool = False) -> str:
    rows = [tr("| Kind | Severity | Meaning |"), "|---|---|---|"]
    for kind in _errors_first():
        entry = catalogue.entry(kind)
        name = f"[`{kind}`](#{kind})" if linked else kind
        rows.append(f"| {name} | {severity_name(entry['severity'])} | {translated(entry['title'])} |")
    return "\n".join(rows) + "\n"


def section(kind: str) -> str:
    entry = catalogue.entry(kind)
    magic = f"%%ascendc {entry.get('options', '')}".strip()
    labels = {"wrong": trc("an example", "Wrong:"), "right": trc("an example", "Right:")}
    examples = (
        f"{label}\n\n```cpp\n{magic}\n{with_comments(entry[key], translated)}```\n" for key, label in labels.items()
    )
    lead = tr(
        "{severity}: {title}.", severity=severity_name(entry["severity"]).capitalize(), title=translated(entry["title"])
    )
    return "\n".join([f"## {kind}\n\n**{lead}**\n", translated(entry["account"]), *_exceptions(kind), *examples])


def _exceptions(kind: str) -> list[str]:
    cases = [f"`{name}`" for name, words in catalogue.entry(kind)["cases"].items() if "severity" in words]
    if catalogue.entry(kind)["severity"] == "error":
        return [tr("These cases are only warnings: {cases}.", cases=commas(cases)) + "\n"] * bool(cases)
    return [tr("These cases are errors: {cases}.", cases=commas(cases)) + "\n"] * bool(cases)


def manual() -> str:
    return "\n".join([tr(_INTRODUCTION), overview(linked=True), *map(section, _errors_first())])


def _errors_first() -> list[str]:
    return sorted(catalogue.kinds(), key=lambda kind: catalogue.entry(kind)["severity"] != "error")
