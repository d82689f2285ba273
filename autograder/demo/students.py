"""Synthetic students: the solution in their own layout, with known mistakes, scratch cells and accidents."""

import json
import random
import re
import uuid
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..assignment import NAME_CELL, Assignment, Master
from ..build.practice import WrongAnswer
from ..build.solutions import worked_answer

FIRST_NAMES = """Aarav Amara Ananya Chen Diya Elif Emeka Farah Gabriel Hana Ishaan Jia Kabir Lucía Meera Mateo
    Nia Omar Priya Rohan Sana Tariq Uma Vihaan Wei Yusuf Zara Zoë Arjun Leila""".split()
LAST_NAMES = """Adeyemi Banerjee Costa Deshmukh Evans Fernandes García Haddad Iyer Joshi Khan Kulkarni Li Menon
    Müller Nair Okafor Patil Rao Sato Singh Silva Thomas Yılmaz""".split()
SENTENCES = [
    "One number can look good while the model fails at the thing we built it for.",
    "I compared it with the model that does nothing, and then I saw the problem.",
    "It depends on which of the two kinds of mistake hurts more.",
    "I think the score is high because one class is so much bigger than the other.",
    "I am not sure. I worked it out twice and got the same number.",
]
SCRATCH = [
    "print({n} / 7)",
    "my_list = [1, 0, {n}]\nlen(my_list)",
    "totl + {n}",
    "import numpy as np\nnp.mean([{n}, 2])",
]
FIGURE = "import matplotlib.pyplot as plt\nplt.bar(['right', 'wrong'], [{n}, 3]);"


@dataclass
class SyntheticStudent:
    name: str
    notebook: dict[str, Any]

    def as_file(self) -> bytes:
        return json.dumps(self.notebook, indent=1).encode()


def synthetic_class(
    assignment: Assignment, wrong_answers: list[WrongAnswer], size: int, seed: int = 1
) -> Iterator[SyntheticStudent]:
    """Every notebook is different. As in a real class, a few mistakes are much more common than the rest."""
    chance = random.Random(seed)
    by_exercise = defaultdict(list)
    for answer in chance.sample(wrong_answers, len(wrong_answers)):
        by_exercise[answer.exercise].append(answer)
    names = [f"{first} {last}" for first in FIRST_NAMES for last in LAST_NAMES]
    chance.shuffle(names)
    for number in range(size):
        name = names[number % len(names)] + (f" {number // len(names) + 1}" if number >= len(names) else "")
        master, skill = assignment.masters[0], chance.betavariate(4, 1.6)
        sources = master.solution()
        for exercise in assignment.exercises:
            mistakes = by_exercise[exercise.key]
            if chance.random() < (1 - skill) / 6:
                sources = {key: text for key, text in sources.items() if key not in [c.key for c in exercise.answers]}
            elif mistakes and chance.random() > skill:
                sources |= chance.choices(mistakes, [1 / rank**1.5 for rank in range(1, len(mistakes) + 1)])[0].sources
        yield SyntheticStudent(name, _typed_in(master, sources, name, number, chance))


def _typed_in(master: Master, sources: dict[str, str], name: str, number: int, chance: random.Random) -> Any:
    typed = {}
    for cell in (cell for cell in master.cells if cell.key in sources):
        if cell.grade_id == NAME_CELL:
            typed[cell.key] = f'student_name = "{name}"\nstudent_id = "S{number:04}"'
        elif cell.is_code:
            code = re.sub(r"^ *#.*\n", "", worked_answer(sources[cell.key]), flags=re.MULTILINE)
            typed[cell.key] = f"# {name.split()[0]}'s try number {chance.randint(1, 9)}\n{code}"
        elif chance.random() < 0.7:
            typed[cell.key] = chance.choice(SENTENCES)
    notebook = master.released(typed)
    for scratch in [*chance.sample(SCRATCH, chance.randint(0, 2)), *[FIGURE] * (chance.random() < 0.05)]:
        added: dict[str, Any] = {"cell_type": "code", "id": uuid.UUID(int=chance.getrandbits(128)).hex, "metadata": {}}
        added |= {"source": scratch.format(n=chance.randint(1, 999)), "outputs": [], "execution_count": None}
        notebook["cells"].insert(chance.randint(1, len(notebook["cells"])), added)
    return notebook
