"""Translates what Typer says around our own words: headings, and the errors of a command line."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from typer.core import TyperCommand, TyperGroup

from hub_kernel_ext.base.language import ENGLISH, language
from hub_kernel_ext.base.rewording import refilled
from hub_kernel_ext.base.words import tr, tr_later, translated

_ERRORS = (
    tr_later("No such command {name}. Did you mean {other}?"),
    tr_later("No such command {name}."),
    tr_later("Missing command."),
    tr_later("No such option: {name} (Possible options: {others})"),
    tr_later("No such option: {name}"),
    tr_later("Missing argument {name}."),
    tr_later("Option {name} requires an argument."),
    tr_later("Option {name} does not take a value."),
    tr_later("Got unexpected extra argument(s) ({given})"),
    tr_later("Invalid value for {name}: {given} is not a valid {kind}."),
    tr_later("Invalid value for {name}: {why}"),
)


def translate_headings() -> None:
    if language() == ENGLISH:
        return
    from typer import rich_utils  # slow to import, so English goes without

    rich_utils.ARGUMENTS_PANEL_TITLE, rich_utils.OPTIONS_PANEL_TITLE = tr("Arguments"), tr("Options")
    rich_utils.COMMANDS_PANEL_TITLE, rich_utils.ERRORS_PANEL_TITLE = tr("Commands"), tr("Error")
    rich_utils.DEFAULT_STRING, rich_utils.REQUIRED_LONG_STRING = translated(tr_later("[default: {}]")), tr("[required]")
    rich_utils.RICH_HELP = translated(tr_later("Try [blue]'{command_path} {help_option}'[/] for help."))


class Command(TyperCommand):
    def get_usage(self, ctx: Any) -> str:
        return _usage(super().get_usage(ctx))

    def get_help_option(self, ctx: Any) -> Any:
        return _help_option(super().get_help_option(ctx))


class Group(TyperGroup):
    def get_usage(self, ctx: Any) -> str:
        return _usage(super().get_usage(ctx))

    def get_help_option(self, ctx: Any) -> Any:
        return _help_option(super().get_help_option(ctx))

    def make_context(self, *arguments: Any, **options: Any) -> Any:
        with _errors_translated():
            return super().make_context(*arguments, **options)

    def invoke(self, ctx: Any) -> Any:
        with _errors_translated():
            return super().invoke(ctx)


def _usage(english: str) -> str:
    return tr("Usage: {line}", line=english.partition(": ")[2])


def _help_option(option: Any) -> Any:
    if option:
        option.help = tr("Show this message and exit.")
    return option


@contextmanager
def _errors_translated() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # By what it can do, since releases of Typer take its class from different packages.
        if hasattr(error, "format_message"):
            words = refilled(error.format_message(), _ERRORS, translated)
            error.format_message = lambda: words
        raise
