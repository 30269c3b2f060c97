"""What a box shows of the machine, and the bubblewrap command that builds it."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mojlib.sandbox.inside import folders

SYSTEM = ("/", "/usr", "/usr/local")
# Never a whole prefix: /usr/src, ~/.local/share and the like are where people keep their own files.
PARTS_OF_A_PREFIX = ("bin", "lib", "lib64", "libexec", "include", "conf", "*-conda-linux-gnu")
SYSTEM_FILES = ("/usr/share", "/etc/alternatives", "/etc/ld.so.cache")
DEVICES = ("/dev/null", "/dev/random", "/dev/urandom")  # a shared mapping of /dev/zero would hide memory
STREAMS = {"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"}
FOLDER_BYTES = 4 << 30  # a backstop: each run has its own limit on what it writes
NOBODY = "65534"

INSIDE = Path(__file__).resolve().with_name("inside")
INTERPRETER = Path(sys._base_executable).resolve()  # type: ignore[attr-defined]
START = "import sys; sys.path.append('/supervisor'); from inside.supervisor import main; main({descriptor})"


@dataclass(frozen=True)
class View:
    """All that a box can read: the system's programs and libraries, and these."""

    prefixes: tuple[Path, ...] = ()  # installations of tools
    paths: tuple[Path, ...] = ()  # shown whole, where they are
    mounts: tuple[tuple[Path, str], ...] = ()  # shown whole, at another place
    hidden: tuple[Path, ...] = ()  # folders that look empty, if they lie in any of the above

    @cached_property
    def _wanted(self) -> list[Path]:
        prefixes = {*map(Path, SYSTEM), Path(sys.base_prefix).resolve(), *self.prefixes}
        parts = [path for prefix in prefixes for part in PARTS_OF_A_PREFIX for path in prefix.glob(part)]
        return sorted(path for path in {*parts, *map(Path, SYSTEM_FILES), *self.paths} if path.exists())

    @cached_property
    def _shown(self) -> list[Path]:
        shown: list[Path] = []
        for path in self._wanted:
            if not any(path.is_relative_to(folder) for folder in shown):
                shown.append(path)
        return shown

    def shows(self, path: Path) -> bool:
        real = path.resolve()
        within = any(real.is_relative_to(folder.resolve()) for folder in self._shown)
        return within and not any(real.is_relative_to(folder) for folder in self.hidden)

    def arguments(self) -> Iterator[str]:
        within_work = (path for path in self._shown if path.parent.is_relative_to(folders.WORK))
        covers = sorted({str(Path(*path.parts[:3])) for path in within_work} - set(map(str, self._shown)))
        for cover in covers:  # or the folders that lead to a tool under /tmp would be writable, and last
            yield from ("--tmpfs", cover)
        for path in self._shown:
            yield from ("--dir", str(path.parent))  # or bubblewrap makes it for its own user alone
            if path.is_symlink() and path.resolve() in self._shown:
                yield from ("--symlink", str(path.resolve()), str(path))
            else:
                yield from ("--ro-bind", str(path), str(path))
        for cover in covers:
            yield from ("--remount-ro", cover)
        for path, place in self.mounts:
            yield from ("--ro-bind", str(path), place)
        for path in self.hidden:
            if any(path.is_relative_to(folder) for folder in self._shown):
                yield from ("--tmpfs", str(path), "--remount-ro", str(path))


def _identity() -> Iterator[str]:
    if os.getuid() == 0:
        # Root mounts the tools, which may lie under its home; then the supervisor becomes nobody.
        yield from ("--cap-drop", "ALL")
        for capability in ("CAP_SETUID", "CAP_SETGID", "CAP_CHOWN"):
            yield from ("--cap-add", capability)
    else:
        yield from ("--unshare-user", "--uid", NOBODY, "--gid", NOBODY, "--disable-userns")


def bubblewrap_arguments(view: View, descriptor: int) -> list[str]:
    arguments = [*_identity(), "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"]
    arguments += ["--unshare-cgroup-try", "--as-pid-1", "--hostname", "sandbox"]
    for folder in (folders.WORK, folders.PROGRAM):
        arguments += ["--size", str(FOLDER_BYTES), "--tmpfs", folder]
    arguments += [*view.arguments(), "--ro-bind", str(INSIDE), "/supervisor/inside", "--dir", "/dev"]
    for device in DEVICES:
        arguments += ["--dev-bind", device, device]
    for name, target in STREAMS.items():
        arguments += ["--symlink", f"/proc/self/fd{target}", f"/dev/{name}"]
    arguments += ["--proc", "/proc", "--remount-ro", "/proc", "--remount-ro", "/", "--chdir", folders.WORK]
    return [*arguments, str(INTERPRETER), "-I", "-S", "-B", "-c", START.format(descriptor=descriptor)]
