"""The student's side of the sandbox. Nothing that it says is trusted.

forkserver.py forks a worker, and confine.py confines it. worker.py answers the session's requests: shell.py runs
cells, obstacles.py tells which errors come from this machine, and plain_tests.py runs a teacher's asserts."""
