"""From submitted/ to marks.

classroom.py finds what has changed, and pool.py hands each submission to a grader process (process.py).
There, submission.py takes each notebook through four steps:

    align    align.py lines it up with the master; other_machine.py mends what worked only where it was written
    run      rehearsal.py runs it with the visible tests, for all that the student will be shown
    mark     marking_run.py runs it again with the hidden tests, for marks and nothing else
    explain  explain.py finds the student's hints, flags.py the teacher's; autograded.py writes the notebook
"""
