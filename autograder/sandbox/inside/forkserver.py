"""A warm process that forks confined workers. It never holds a secret or any student's work."""

import contextlib
import gc
import json
import multiprocessing.context
import os
import signal
import socket
import sys
import threading
from pathlib import Path

from .shell import start_shell
from .worker import import_libraries, work

SMALL_MODULES = ["csv", "gzip", "statistics"]  # or most workers would each import them
# Slow to import, and safe to import here, outside the sandbox: each with the packages that need it.
LIBRARIES = {
    "checker.marking": {"checker"},
    "numpy.random": {"numpy", "checker"},
    "pytest": {"pytest"},
    "unittest.mock": {"unittest"},
    "matplotlib.pyplot": {"matplotlib", "pylab", "pandas", "seaborn"},  # inside, it would rebuild its font cache
    "pandas": {"pandas", "seaborn"},
    "sklearn.metrics": {"sklearn"},
}


def main() -> None:
    grader = socket.socket(fileno=int(sys.argv[1]))
    root, *secrets = map(Path, sys.argv[2:])
    try:
        from .confine import Confinement

        confinement = Confinement(root, secrets)
    except Exception as error:
        grader.send(json.dumps({"missing": f"{type(error).__name__}: {error}"}).encode())
        return
    import_libraries(SMALL_MODULES)
    # A pool of threads asks for a lock between processes, which is a file outside the scratch folder.
    setattr(multiprocessing.context.BaseContext, "Lock", lambda context: threading.Lock())  # noqa: B010
    shell = start_shell(str(root))
    shell.display_formatter.format(0)  # type: ignore[union-attr]  # IPython sets this up on first use
    grader.send(b"{}")
    worker = None
    while True:
        message, pipes = b"", list[int]()
        with contextlib.suppress(ConnectionError):
            message, pipes, _, _ = socket.recv_fds(grader, 2**16, 2)
        if worker:  # also when the grader was killed, so that no worker outlives it
            os.kill(worker, signal.SIGKILL)
            os.waitpid(worker, 0)
        if not message:
            os._exit(0)
        scratch, libraries = json.loads(message)
        import_libraries([module for module, users in LIBRARIES.items() if users.intersection(libraries)])
        if checker := sys.modules.get("checker.practice"):
            checker.recorded()  # read once for all workers
        gc.freeze()  # or a collection in the fork would copy every page
        if (worker := os.fork()) == 0:
            try:
                grader.close()
                if random := sys.modules.get("numpy.random"):
                    random.seed()
                confinement.apply(Path(scratch))
                work(shell, scratch, *pipes)
            finally:
                os._exit(1)
        for pipe in pipes:
            os.close(pipe)
        with contextlib.suppress(ConnectionError):
            grader.send(str(worker).encode())


if __name__ == "__main__":
    main()
