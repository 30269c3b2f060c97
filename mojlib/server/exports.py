"""`mojlib export` from a browser: /export/camp.xlsx, /export/round.csv?round=3 and so on."""

from mojlib.dashboards.console import Views
from mojlib.dashboards.exports import Export
from mojlib.i18n import use_locale
from mojlib.rules.roles import CHIEFS
from mojlib.server.handler import Handler, wrong_role
from mojlib.server.readings import Readings


class Exported(Handler):
    async def get(self, name: str, suffix: str) -> None:
        user = self.user
        if user.role not in CHIEFS:
            raise wrong_role()
        view = Views(Readings(self.services.contest, user).value)
        export = Export(
            view, self.get_query_argument("round", ""), camp=name == "camp", people=name == "people"
        )

        def write() -> bytes:
            with use_locale(user.locale):
                return export.as_file(suffix)

        content = await self.services.on(self.services.slow, write)
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Content-Disposition", f"attachment; filename={name}{suffix}")
        self.finish(content)
