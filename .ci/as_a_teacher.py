"""With an installed package and nothing else: the demo, then init, build and grade in an awkward folder."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import autograder


def run(folder: Path, *arguments: str) -> str:
    command = Path(sys.executable).with_name("autograder")
    done = subprocess.run([command, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


with tempfile.TemporaryDirectory() as temporary:
    assert "28 graded" in run(Path(temporary), "demo")
    course = Path(temporary, "कक्षा 10 [B] (100%)? – Jürgen's course")
    run(Path(temporary), "init", str(course))
    run(course, "build")

    carried = Path(autograder.__file__).with_name("course") / "source/regression/regression.ipynb"
    assert carried.exists()
    notebook = json.loads((course / "solutions/regression/regression.ipynb").read_bytes())
    for secret in (carried, course / "gradebook.db"):
        notebook["cells"].append({"cell_type": "code", "metadata": {}, "source": f"open({str(secret)!r}, 'rb')"})
    (course / "submitted/ada/regression").mkdir(parents=True)
    (course / "submitted/ada/regression/mine.ipynb").write_text(json.dumps(notebook))
    assert "1 graded" in run(course, "grade", "regression")

    graded = json.loads((course / "autograded/ada/regression/regression.ipynb").read_bytes())
    errors = [out["evalue"] for cell in graded["cells"] for out in cell.get("outputs", []) if "evalue" in out]
    assert ["PermissionError" in error for error in errors] == [True, True], errors
    print(f"Python {sys.version.split()[0]}: the demo, init, build and grade work, and the masters are out of reach.")
