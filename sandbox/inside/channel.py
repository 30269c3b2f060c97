"""Messages between a box and its owner: tuples of plain data, with open files alongside."""

import _socket
import marshal

MAX_MESSAGE_BYTES = 128 * 1024
MAX_FILES = 2
INT_BYTES = 4

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def attachment(files: tuple[int, ...]) -> list[tuple[int, int, bytes]]:
    rights = b"".join(fd.to_bytes(INT_BYTES, "little") for fd in files)
    return [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, rights)] if files else []


class Channel:
    def __init__(self, end: _socket.socket) -> None:
        self._end = end

    def fileno(self) -> int:
        return self._end.fileno()

    def close(self) -> None:
        self._end.close()

    def send(self, *message: object, files: tuple[int, ...] = ()) -> None:
        self._end.sendmsg([marshal.dumps(message)], attachment(files), _socket.MSG_NOSIGNAL)  # type: ignore[arg-type]

    def receive(self) -> "tuple[tuple[Any, ...], list[int]]":
        """The next message and its files, which the caller closes. EOFError once the other end is gone."""
        data, attached, _, _ = self._end.recvmsg(
            MAX_MESSAGE_BYTES, _socket.CMSG_SPACE(MAX_FILES * INT_BYTES), _socket.MSG_CMSG_CLOEXEC
        )
        if not data:
            raise EOFError
        return marshal.loads(data), list(memoryview(attached[0][2]).cast("i")) if attached else []
