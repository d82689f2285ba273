"""The two ways to start a worker: as a confined fork, or as a plain process where there is no sandbox."""

import contextlib
import json
import os
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from ..errors import NoSandbox
from ..processes import start_python

NEEDED_TO_START = ("LD_LIBRARY_PATH", "SYSTEMROOT", "USERPROFILE")


@dataclass(frozen=True)
class Sandbox:
    """How students' code is to be run."""

    secrets: list[Path]  # what it must not reach, even if that stands among Python's libraries
    confined: bool = True

    def start(self, root: Path) -> "Backend":
        """`root` is to hold each worker's scratch folder."""
        return Confined(root, self.secrets) if self.confined else Unconfined(root)


@dataclass
class Process:
    handle: psutil.Process
    requests: IO[bytes]
    replies: IO[bytes]
    can_have_children: bool

    def kill(self) -> None:
        with contextlib.suppress(psutil.Error):
            children = self.handle.children(recursive=True) if self.can_have_children else []
            for process in [self.handle, *children]:
                with contextlib.suppress(psutil.Error):
                    process.kill()

    def close(self) -> None:
        self.kill()
        for stream in (self.requests, self.replies):
            with contextlib.suppress(OSError):
                stream.close()


class Confined:
    def __init__(self, root: Path, secrets: list[Path]) -> None:
        if sys.platform != "linux":
            raise _no_sandbox("it needs Linux")
        self.root = root
        self.server, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            arguments = [theirs.fileno(), root, *secrets]
            _start_inside("forkserver", arguments, root, subprocess.DEVNULL, pass_fds=[theirs.fileno()])
        self.is_ready = False

    def wait_until_ready(self) -> None:
        if not self.is_ready:
            greeting = json.loads(self.server.recv(2**16) or '{"missing": "its process did not start"}')
            if "missing" in greeting:
                raise _no_sandbox(greeting["missing"])
            self.is_ready = True

    def launch(self, scratch: Path, modules: list[str]) -> Process:
        self.wait_until_ready()
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        message = json.dumps([str(scratch), sorted({module.partition(".")[0] for module in modules})]).encode()
        socket.send_fds(self.server, [message], [their_requests, their_replies])
        os.close(their_requests)
        os.close(their_replies)
        handle = psutil.Process(int(self.server.recv(32)))
        return Process(handle, open(requests, "wb"), open(replies, "rb"), can_have_children=False)


class Unconfined:
    def __init__(self, root: Path) -> None:
        self.root = root

    def wait_until_ready(self) -> None:
        """There is no server to wait for."""

    def launch(self, scratch: Path, modules: list[str]) -> Process:
        child = _start_inside("worker", [scratch, self.root], self.root, subprocess.PIPE)
        return Process(psutil.Process(child.pid), child.stdin, child.stdout, can_have_children=True)


Backend = Confined | Unconfined


def _start_inside(module: str, arguments: list[Any], folder: Path, streams: int, **options: Any) -> Any:
    """A Python that knows nothing of the teacher's environment."""
    environment = {
        **{name: os.environ[name] for name in NEEDED_TO_START if name in os.environ},
        "PYTHONUTF8": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "JOBLIB_MULTIPROCESSING": "0",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }
    options |= {"cwd": folder, "stdin": streams, "stdout": streams, "stderr": subprocess.DEVNULL}
    return start_python(f"{__package__}.inside.{module}", arguments, environment, **options)


def _no_sandbox(reason: str) -> NoSandbox:
    return NoSandbox(
        f"Students' code cannot be confined here ({reason}): use Linux 5.13 or newer with Landlock and libseccomp "
        "(WSL 2 on Windows, a container on macOS), or add --no-sandbox if you trust every submission."
    )
