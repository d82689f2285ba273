"""Print how long each chapter takes to run, and each of its interactives to redraw.

Run with `python benchmarks/chapters.py`. A chapter's time includes starting its kernel and its imports.
A redraw is timed in the kernel, from a control changing to the new picture being sent.
"""

import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
# Runs in the chapter's kernel, where Out holds what each cell displayed.
REDRAW = """
import statistics, time
from coursekit.explorer import Explorer, Interactive

for number, shown in list(Out.items()):
    if isinstance(shown, Interactive):
        first, *_, last = shown.widget.children
        times = []
        for _ in range(9):
            start = time.perf_counter()
            if isinstance(shown, Explorer):
                first.index = (first.index + max(1, len(first.options) // 9)) % len(first.options)
            else:
                last.click()
            times.append(1000 * (time.perf_counter() - start))
        call = In[number].splitlines()[-1].split("(")[0]
        print(f"    {call:30} median {statistics.median(times):3.0f} ms, slowest {max(times):3.0f} ms")
"""


def measure(path: Path) -> str:
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(REDRAW))
    client = NotebookClient(
        notebook, extra_arguments=["--log-level=ERROR"], resources={"metadata": {"path": NOTEBOOKS}}
    )
    start = time.perf_counter()
    with client.setup_kernel():
        for index, cell in enumerate(notebook.cells):
            before_redraws = time.perf_counter()
            client.execute_cell(cell, index)
    redraws = "".join(output.get("text", "") for output in notebook.cells[-1].outputs)
    return f"{path.stem:34} {before_redraws - start:.1f} s\n{redraws}"


if __name__ == "__main__":
    for chapter in sorted(NOTEBOOKS.glob("*.ipynb")):
        print(measure(chapter), end="", flush=True)
