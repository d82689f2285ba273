"""Running a student's code in a process of its own, which is called a worker.

A session (session.py) gets its worker from one of the backends.py, and watchdog.py holds that to its limits.
inside/ is all that runs in the worker. wire.py and troubles.py are what the two sides say to each other."""
