"""The API manual's pages, for Shift+Tab, `ascendc-hub explain` and the docs."""

from hub_kernel_ext.backends.manual.pages import Page, page_about
from hub_kernel_ext.backends.manual.topics import topic_of

__all__ = ["Page", "page_of"]


def page_of(name: str, owner: str = "", soc: str | None = None) -> Page | None:
    """`owner` is the class, enum or namespace, such as "TQue". Without a simulated `soc`, it speaks of all."""
    topic = topic_of(name, owner)
    return page_about(topic, soc) if topic else None
