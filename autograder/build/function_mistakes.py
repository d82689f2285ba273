"""What the checker is to know of one function: its practice inputs, and what the solution and each mistake give."""

import inspect
import json
import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from ..check.diagnosis.general import GENERAL
from ..check.diagnosis.source import written_for
from ..check.loops import MOST_STEPS, Limited
from ..check.marking import Function, Mistake
from ..check.marking.slips import claims_of, is_telling
from ..check.marking.solution import Solution
from ..check.outcomes import call, raised, values_in
from ..check.practice import ANY, KnownMistake, Practice, agrees
from ..check.showing import shown
from .faults import FaultyExercise

ROOM_FOR_LONGER_WAYS = 50  # times the solution's steps


def practice_for(
    exercise: Function,
    solution: Solution,
    names: dict[str, Any],
    edited_function: Callable[[Mistake], Any],
    gathering_faults: Callable[[], AbstractContextManager[None]],
) -> Practice:
    """Also proves that each mistake shows on these inputs, and can be told from the others."""
    practice = _of_the_solution(exercise, names)
    cases, right = practice.cases, practice.right
    own: list[KnownMistake] = []
    common: list[KnownMistake] = []
    for number, mistake in enumerate(exercise.known_mistakes(cases)):
        with gathering_faults():
            if mistake.edit or not callable(mistake.answer):
                function = edited_function(mistake)
                gives = [call(function, case).outcome for case in cases]
            else:
                gives = claims_of(mistake, cases, right)
            hint, read = solution.words_for(mistake)
            known = KnownMistake(mistake.label, hint, read or exercise.read, _shortened(gives))
            if number >= len(exercise.mistakes):
                common += [known] * is_telling(gives, right)
            elif all(map(agrees, right, gives)):
                raise FaultyExercise(f"the mistake {mistake.label!r} is right on every practice input")
            elif not mistake.edit and any(raised(each) in ("NameError", "TypeError") for each in gives):
                error = next(filter(None, (call(mistake.answer, case).error for case in cases)))
                raise FaultyExercise(f"the mistake {mistake.label!r} stops with {type(error).__name__}: {error}")
            elif "{{" in hint or not (hint or mistake.label in GENERAL):
                raise FaultyExercise.without_hint(mistake.label, hint)
            elif hint:
                own.append(known)
    practice.mistakes.extend(sorted(own, key=lambda known: -len(values_in([g for g in known.gives if g != ANY]))))
    for known in own:
        with gathering_faults():
            if (other := _taken_for(known, practice)) != known.label:
                raise FaultyExercise(f"the mistake {known.label!r} is taken for {other!r}: no input tells them apart")
    for known in common:
        practice.mistakes.extend([] if _taken_for(known, practice) else [known])
    return practice


def _of_the_solution(exercise: Function, names: dict[str, Any]) -> Practice:
    cases, limited = exercise.practice_cases, Limited(names[exercise.name], names, math.inf)
    calls, steps = [], [0]
    for case in cases:
        calls.append(call(limited, case))
        steps.append(limited.steps)
        if '{"opaque":' in json.dumps(Practice([case], [], []).as_json()):
            raise FaultyExercise(f"the input {shown(case)} is not plain data, an array, a Series or a DataFrame")
    for case, result in zip(cases, calls, strict=True):
        if result.error and not exercise.is_listed and not _is_raised_on_purpose(result.error):
            stop = f"{type(result.error).__name__} for the input {shown(case)}"
            raise FaultyExercise(f"the solution stops with {stop}: mend it, or draw no such input")
    code = written_for(limited.function, names)[:1]
    return Practice(
        cases,
        [each.outcome for each in calls],
        [],
        exercise.read,
        parameters=tuple(name for written in code for name in written.parameters()),
        needed=tuple(n for w in code for n, name in enumerate(w.parameters()) if name in w.names_read()),
        most_steps=max(MOST_STEPS, ROOM_FOR_LONGER_WAYS * max(steps)),
        gives_list=any(isinstance(each.value, list) for each in calls),
        may_change_inputs=any(each.changed_inputs for each in calls),
    )


def _is_raised_on_purpose(error: BaseException) -> bool:
    """Otherwise students would have to crash on that input in just the same way."""
    lines = inspect.getinnerframes(error.__traceback__)[-1].code_context if error.__traceback__ else None
    return any("raise" in line or "assert" in line for line in lines or [])


def _taken_for(known: KnownMistake, practice: Practice) -> str:
    """The label for a function that makes this mistake, and is right wherever the mistake says nothing."""
    got = list(map(_or_right, known.gives, practice.right))
    return found.label if (found := practice.mistake_behind(got)) else ""


def _or_right(claimed: Any, right: Any) -> Any:
    if isinstance(claimed, list) and ANY in claimed:
        return list(map(_or_right, claimed, right))
    return right if claimed == ANY else claimed


def _shortened(outcome: Any) -> Any:
    """Students get these, and eight digits are more than are compared."""
    if type(outcome) is list:
        return [_shortened(each) for each in outcome]
    if isinstance(outcome, float) and math.isfinite(outcome):
        return int(outcome) if outcome.is_integer() and abs(outcome) < 1e15 else float(f"{outcome:.8g}")
    return outcome
