"""From source/ to what students get, proving on the way that the marks can be trusted.

steps.py puts the steps in order. masters.py reads a master, with prompts.py, catalogue.py, autotests.py and release.py.
ready.py has it recorded (practice.py, recorder.py) and proven (proof.py), and gathers its faults.py. solutions.py and
handout.py write what is handed out."""
