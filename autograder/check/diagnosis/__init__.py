"""Why a function is wrong. A cause is named only where the code shows it, or the results on every input do."""

import ast
import inspect
from collections.abc import Collection
from functools import cached_property
from itertools import islice
from typing import Any

from ..hints import CHANGES_INPUTS, NOT_ATTEMPTED, Hint
from ..outcomes import Case, call, copied, has_changed, raised, same
from ..practice import Practice, agrees
from ..readings import is_ordinary
from ..showing import listed, shown
from . import errors, patterns
from .clues import clues_in, data_from_outside, kept_between_calls
from .general import ENDLESS_LOOP, general_hint
from .repairs import lines_to_mend
from .signs import signs_in
from .source import Written, is_docstring, written_for
from .table import table_of
from .tracing import trace
from .trial import Trial

FOLLOW_THE_TABLE = "Work this input out by hand, and follow the table: where do you and your code first disagree?"


def try_function(name: str, practice: Practice, namespace: dict[str, Any]) -> Trial | Hint:
    """A Hint if there is nothing to try."""
    function, count = namespace.get(name), len(practice.cases[0]) if practice.cases else 0
    if not callable(function):
        return general_hint("function replaced by a value" if name in namespace else "function not defined", name)
    if practice.cases and not _accepts(function, practice.cases[0]):
        return general_hint("wrong number of parameters", name, count=f"{count} value{'s' * (count != 1)}")
    return Trial(name, practice, namespace)


class Diagnosis:
    """`exercises` names the functions that have a check of their own, and so are not looked into."""

    def __init__(self, trial: Trial, exercises: Collection[str]) -> None:
        self.trial, self.exercises, self.right = trial, exercises, trial.practice.right

    @cached_property
    def code(self) -> list[Written]:
        return written_for(self.trial.function, self.trial.namespace, self.exercises)

    @cached_property
    def own_code(self) -> list[Written]:
        is_given = self.trial.practice.is_given
        return [each for each in self.code if not (is_given and each.function is self.trial.function)]

    def hint(self) -> Hint:
        trial = self.trial
        if trial.endless is not None:
            return self._endless(trial.endless)
        if not trial.wrong:
            return self._tick()
        if all(raised(outcome) == "NotImplementedError" for outcome in trial.got) and not self._is_begun():
            return general_hint(NOT_ATTEMPTED, trial.name)
        causes = (self._remembers, self._reordered, self._sign, self._known_mistake, self._pattern)
        return next(filter(None, (cause() for cause in causes)), None) or self._unknown()

    def _is_begun(self) -> bool:
        """Whether it holds more than the handout's docstring and `raise`."""
        statements = [each for written in self.own_code for each in written.tree.body]
        return any(not isinstance(s, ast.Raise | ast.Pass) and not is_docstring(s) for s in statements)

    def _tick(self) -> Hint:
        trial = self.trial
        text = f"`{trial.name}` is right on all {len(trial.calls)} practice inputs."
        if any(got is None and each.value is not None for got, each in zip(trial.got, trial.calls, strict=True)):
            text += " It gives `nan`, “not a number”, where there is no result. That is accepted in place of `None`."
        number = next((number for number, each in enumerate(trial.calls) if each.changed_inputs), None)
        if number is None or trial.practice.may_change_inputs:
            return Hint("", text, passed=True)
        after = copied(before := trial.practice.cases[number])
        call(lambda: trial.function(*after), ())
        old, new = next((pair for pair in zip(before, after, strict=True) if has_changed(*pair)), (before, after))
        note = general_hint(CHANGES_INPUTS, trial.name, old=shown(old), new=shown(new))
        return Hint(CHANGES_INPUTS, f"{text} {note.text}", passed=True)

    def _endless(self, number: int) -> Hint:
        trial = self.trial
        hint = general_hint(ENDLESS_LOOP, trial.name, steps=trial.practice.most_steps)
        table = table_of(trace(trial, self.code, number), is_endless=True) if self.code else ""
        return hint._replace(read=trial.practice.read, seen=trial.as_typed(number), trace=table)

    def _remembers(self) -> Hint | None:
        trial = self.trial
        for number in (0, trial.wrong[0]):
            before, again = kept_between_calls(self.code), trial.call(trial.practice.cases[number])
            if again and not again.error and not same(again.outcome, trial.got[number]):
                changed = [f"`{name}`" for name, _ in sorted(kept_between_calls(self.code).items() - before.items())]
                clues = f"What is in {listed(changed)} is left over from one call to the next." if changed else ""
                results = f"gave back {shown(trial.calls[number].value)}\nand another time {shown(again.value)}"
                hint = general_hint("remembers earlier calls", trial.name)
                return hint._replace(read=trial.practice.read, seen=f"{trial.as_typed(number)}\n{results}", clues=clues)
        return None

    def _reordered(self) -> Hint | None:
        trial, wanted = self.trial, list(self.trial.practice.parameters)
        for written in (each for each in self.own_code if each.function is trial.function):
            if written.parameters() != wanted and sorted(written.parameters()) == sorted(wanted):
                line = written.mention(written.tree.lineno)
                hint = general_hint("parameters in another order", trial.name, line=line, parameters=", ".join(wanted))
                return hint._replace(read=trial.practice.read)
        return None

    def _sign(self) -> Hint | None:
        trial = self.trial
        found = ((written, sign) for written in self.own_code for sign in signs_in(written, trial.namespace))
        signs = [(written.mention(line), label, details) for written, (label, line, details) in found]
        if not signs:
            return None
        line, label, details = signs[0]
        others = list(dict.fromkeys(each for each, kind, _ in signs if kind == label and each != line))
        hint = general_hint(label, trial.name, line=line, **details)
        clues = f"The same slip is in {listed(others[:3])}." if others and not details else ""
        return self._shown_on(trial.smallest(trial.wrong), hint._replace(clues=clues))

    def _known_mistake(self) -> Hint | None:
        trial = self.trial
        if not trial.is_whole or not (mistake := trial.practice.mistake_behind(trial.got)):
            return None
        explained = [number for number in trial.wrong if not agrees(self.right[number], mistake.gives[number])]
        number = trial.smallest(explained or trial.wrong)
        return self._looked_into(number, Hint(mistake.label, mistake.hint, mistake.read), is_named=True)

    def _pattern(self) -> Hint | None:
        trial = self.trial
        usual = [number for number, right in enumerate(self.right[: len(trial.got)]) if is_ordinary(right)]
        if usual and all(trial.got[number] is None for number in usual):
            label = "prints instead of returning" if trial.calls[usual[0]].printed else "returns nothing"
            return self._looked_into(usual[0], general_hint(label, trial.name), is_named=True)
        if not trial.is_whole:
            return None
        found = patterns.in_special_cases(trial) or patterns.in_form(trial, self.own_code)
        if not found:
            return None
        label, number, details = found
        if label == "a result reported as undefined" and trace(trial, self.code, number).ends_without_return:
            label, number = "returns nothing", trial.smallest([n for n in trial.wrong if n in usual] or [number])
        return self._looked_into(number, general_hint(label, trial.name, **details), is_named=True)

    def _unknown(self) -> Hint:
        trial = self.trial
        number = trial.smallest(trial.wrong)
        if error := trial.calls[number].error:
            if (unknown := errors.unknown_name(error)) in errors.IMPORTS and type(error) is NameError:
                hint = general_hint("missing import", trial.name, unknown=unknown, line=errors.IMPORTS[unknown])
                return self._shown_on(number, hint)
            if isinstance(error, NotImplementedError) and self.code:
                hint = general_hint("placeholder left in", trial.name, line="`raise NotImplementedError()`")
                return self._shown_on(number, hint._replace(trace=table_of(trace(trial, self.code, number))))
            return self._looked_into(number, general_hint("stops with an error", trial.name))
        if {"other": "function"} in (got if isinstance(got := trial.got[number], list) else [got]):
            return self._looked_into(number, general_hint("function not called", trial.name), is_named=True)
        if shape := patterns.in_shape(trial, number):
            return self._looked_into(number, general_hint(shape[0], trial.name, **shape[2]))
        if trial.is_whole and all(same(outcome, trial.got[0]) for outcome in trial.got):
            return self._looked_into(number, general_hint("ignores its inputs", trial.name))
        hint = general_hint("wrong result", trial.name, wrong=len(trial.wrong), count=len(trial.calls))
        return self._looked_into(number, hint._replace(text=f"{hint.text} {patterns.right_parts(trial)}".strip()))

    def _shown_on(self, number: int, hint: Hint) -> Hint:
        return hint._replace(read=hint.read or self.trial.practice.read, seen=self.trial.seen(number))

    def _looked_into(self, number: int, hint: Hint, is_named: bool = False) -> Hint:
        """Adds the student's own lines as they ran, and what points to one of them."""
        trial, sentences = self.trial, list[str]()
        traced, error = trace(trial, self.code, number), trial.calls[number].error
        stopped = traced.steps[-1] if error and traced.steps and traced.steps[-1].error else None
        if error:
            sentences.append(errors.place_of(error, stopped, self.code))
        if error and not is_named:
            sentences.append(errors.meaning_of(error, stopped, trial.namespace))
        is_explained = isinstance(error, NameError | RecursionError)
        lines = [] if is_explained else lines_to_mend(trial, self.own_code, number, traced)
        if lines:
            which = "the line" if len(lines) == 1 else "one of these lines:"
            sentences.append(f"One small change can make it right. Look at {which} {listed(lines, 'or')}.")
        sentences.append(data_from_outside(self.own_code))
        if not is_explained and len(lines) != 1:
            sentences += islice(clues_in(trial, self.own_code, number), 2)
        if not (is_named or error or lines):
            sentences.append(FOLLOW_THE_TABLE if traced.steps else "Work this input out by hand, and compare.")
        clues = " ".join(filter(None, sentences))
        return self._shown_on(number, hint._replace(clues=clues, trace=table_of(traced)))


def _accepts(function: Any, case: Case) -> bool:
    try:
        inspect.signature(function).bind(*case)
    except TypeError:
        return False
    except ValueError:
        pass  # some built-in functions have no signature
    return True
