"""From source/ to what students get, proving on the way that the marks can be trusted.

masters.py reads a master, with autotests.py and release.py. ready.py has it recorded (practice.py) and proven
(proof.py), and gathers its faults.py. solutions.py and handout.py write what is handed out."""
