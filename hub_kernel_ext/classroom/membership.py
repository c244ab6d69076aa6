"""Who may use a class's hub: the members of a Unix group, for as long as they are members."""

from typing import Any

from jupyterhub import orm
from jupyterhub.auth import PAMAuthenticator
from jupyterhub.user import User
from tornado.ioloop import PeriodicCallback
from traitlets import Float


class GroupAuthenticator(PAMAuthenticator):  # type: ignore[misc]
    """JupyterHub checks the group only at sign-in, and an open notebook never has to ask the hub again."""

    check_seconds = Float(10, help="How often to look for learners who have left the group.").tag(config=True)

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        PeriodicCallback(self._dismiss_former_members, 1000 * self.check_seconds).start()

    async def _dismiss_former_members(self) -> None:
        hub = self.parent
        for row in hub.db.query(orm.User).all():
            if not self._is_member(row.name):
                await self._dismiss(hub.users[row])

    def _is_member(self, name: str) -> bool:
        try:
            return bool(self.check_allowed(name))
        except KeyError:
            # The Unix account itself is gone.
            return False

    async def _dismiss(self, user: User) -> None:
        """Deleting the hub's record of a user ends their cookies and tokens. Their files stay."""
        if any(spawner.pending for spawner in user.spawners.values()):
            return
        hub = self.parent
        self.log.warning("%s is no longer in the group: ending their session.", user.name)
        for name, spawner in list(user.spawners.items()):
            if spawner.active:
                await hub.proxy.delete_user(user, name)
                await user.stop(name)
        hub.users.delete(user)
