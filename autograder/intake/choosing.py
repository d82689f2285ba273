"""Which of the files that a student handed in are their work."""

from ..incoming import File
from .account import Intake
from .contents import Contents

MOST_NOTEBOOKS = 200
MOST_EXTRAS = 50
MOST_EXTRA_BYTES = 20 * 2**20
MOST_FOLDERS = 3  # between a notebook and a file that it may use
NO_ROOM = f"past the {MOST_EXTRAS} files or {MOST_EXTRA_BYTES // 2**20} MB that are kept beside a notebook"


def choose_work(files: dict[File, str], contents: Contents, intake: Intake) -> dict[File, str]:
    """The notebooks and what lies beside them, each with its path. `intake` hears of all the rest.

    With no notebook, whatever came is the work, so that the student is held and not missing."""
    notebooks = [file for file in files if contents.is_notebook(file)]
    has_choice = len(notebooks) > 1 and any(contents.facts(file).master for file in notebooks)
    others = set(filter(contents.is_other_work, notebooks)) if has_choice else set()
    intake.ignored |= {file: f"a notebook, but not {contents.assignment.name}" for file in notebooks if file in others}
    main = [file for file in notebooks if file not in others][:MOST_NOTEBOOKS] or list(files)[:MOST_EXTRAS]
    work = {}
    for file in main:
        if file.is_readable():
            work[file] = files[file]
            if file.problem:
                intake.notes.append(f"{file.label} {file.problem}, so it was not opened.")
        else:
            intake.unplaced[file] = f"{file.problem}: download it again, or ask the student for it"

    homes = {file.parts[:-1] for file in work}
    room, extras = MOST_EXTRA_BYTES, 0
    for file in sorted(files.keys() - main - others, key=lambda file: (file.size, file.parts)):
        depth = next((n for n in range(1, MOST_FOLDERS + 2) if file.parts[:-n] in homes), 0)
        path = "/".join([*file.parts[-depth:-1], files[file]])
        if not depth:
            intake.ignored[file] = "not the assignment's notebook, nor beside it"
        elif path in contents.assignment.files:
            intake.ignored[file] = "came with the assignment, whose own copy is used"
        elif file.size > room or extras == MOST_EXTRAS:
            intake.ignored[file] = NO_ROOM
        elif file.is_readable() and not file.problem:
            work[file], room, extras = path, room - file.size, extras + 1
        else:
            intake.ignored[file] = file.problem
    return work
