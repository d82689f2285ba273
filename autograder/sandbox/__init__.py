"""Running a student's code in a process apart from the tests.

The grader's side: launchers.py, watchdog.py, allowance.py, student.py and standins.py.
The student's side, which imports nothing else from the package: forkserver.py, confine.py, worker.py, shell.py.
Between them: wire.py."""
