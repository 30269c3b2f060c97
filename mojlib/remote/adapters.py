"""The adapter for each kind of judge. Importing it loads the HTTP library."""

from mojlib.remote.adapter import Adapter
from mojlib.remote.clics import Clics
from mojlib.remote.judges import JudgeKind, RemoteJudge
from mojlib.remote.kattis import Kattis
from mojlib.remote.moj import Moj

ADAPTERS: dict[JudgeKind, type[Adapter]] = {
    JudgeKind.CLICS: Clics,
    JudgeKind.KATTIS: Kattis,
    JudgeKind.MOJ: Moj,
}


def adapter_for(judge: RemoteJudge) -> Adapter:
    return ADAPTERS[judge.kind](judge)
