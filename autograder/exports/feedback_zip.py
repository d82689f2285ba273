"""The zip of feedback pages that Canvas or Moodle takes back, and gives to each student by the file's name."""

import zipfile
from pathlib import Path

from ..assignment import Assignment
from ..course import Course
from ..errors import CourseError
from ..gradebook.standings import Standing
from ..intake.attempts import Histories
from ..intake.text import counted, some_of

WHERE_TO_UPLOAD = {"Canvas": "Re-Upload Submissions", "Moodle": "Upload multiple feedback files in a zip"}


def feedback_zips(
    course: Course, assignment: Assignment, standings: list[Standing], histories: Histories, output: Path
) -> list[str]:
    """Only finished marks go back. Returns the lines to print."""
    pages: dict[str, dict[str, Path]] = {
        attempt.system: {} for history in histories.values() for attempt in history if attempt.reply_to
    }
    left_out = []
    for standing in (standing for standing in standings if standing.total is not None):
        attempts = [attempt for attempt in histories.get(standing.student, []) if attempt.reply_to]
        folder = course.feedback(standing.student, assignment.name)
        found = [page for master in assignment.masters if (page := folder / f"{master.name}.html").is_file()]
        if attempts and found:
            latest = max(reversed(attempts), key=lambda attempt: attempt.order)
            pages[latest.system] |= {f"{latest.reply_to}feedback-{page.name}": page for page in found}
        else:
            left_out.append(standing.name)
    lines = []
    for system, files in pages.items():
        ending = f"feedback-{system.lower()}" if len(pages) > 1 else "feedback"
        path = output.with_name(f"{output.stem}-{ending}.zip")
        _write_zip(path, files)
        lines.append(f'Wrote {path}: {counted(len(files), "page")} for {system}\'s "{WHERE_TO_UPLOAD[system]}".')
    if pages and left_out:
        lines.append(f"Not in the zip, so send their pages from feedback/ yourself: {some_of(left_out, 50)}.")
    return lines


def _write_zip(path: Path, files: dict[str, Path]) -> None:
    draft = path.with_name(f".{path.name}.part")
    try:
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            for name, page in files.items():
                archive.write(page, name)
        draft.replace(path)
    except OSError as error:
        raise CourseError(f"{path} cannot be written ({error.strerror}).") from error
