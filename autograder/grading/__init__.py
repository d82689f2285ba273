"""From submitted/ to marks. classroom.py hands each submission to one of the judges.py, where
judge.py has it repaired (repair.py), marked (marks.py), explained (explain.py) and written out (autograded.py)."""
