"""From source/ to what students get, proving on the way that the marks can be trusted.

masters.py reads a master; ready.py has it recorded (practice.py) and proven (proof.py);
solutions.py and handout.py write what is handed out."""
