"""A Jupyter server extension: gives the course panel the learner's progress, with or without a kernel."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado import web

from hub_kernel_ext.base.errors import UsageError

if TYPE_CHECKING:
    from hub_kernel_ext.server.outline import Outline

_PATH = "ascendc-hub/course"


class CourseHandler(APIHandler):
    auth_resource = "contents"
    # A panel that is left open must not keep a hub from ending an idle server.
    _track_activity = False

    @web.authenticated
    @authorized
    async def get(self) -> None:
        try:
            course = await asyncio.to_thread(self._outline().as_json)
        except UsageError as error:
            course = {"lessons": [], "next": None, "remarks": [str(error)]}
        self.finish(course)

    def _outline(self) -> "Outline":
        from hub_kernel_ext.server.outline import Outline  # on first use, to keep the server's start quick

        if _PATH not in self.settings:
            self.settings[_PATH] = Outline(Path(self.settings["server_root_dir"]).expanduser())
        outline: Outline = self.settings[_PATH]
        return outline


def _jupyter_server_extension_points() -> list[dict[str, Any]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    application: web.Application = server.web_app
    application.add_handlers(".*$", [(url_path_join(server.base_url, _PATH), CourseHandler)])
    application.settings.setdefault("page_config_data", {})["ascendcHubCourse"] = _PATH
