"""Reading the answers to questions as students type them. Nothing here knows what is right."""

import re
from fractions import Fraction
from typing import Any

from .hints import NOT_ATTEMPTED, Hint
from .outcomes import as_outcome, is_number, same
from .showing import shown

NUMBER = re.compile(r"([-+]?(?:\d+[.,]?\d*|\.\d+))(?: ?/ ?([1-9]\d*))? ?(%|per ?cent|°? ?c|°|degrees?(?: c)?)?")
LETTER = re.compile(r"(?:option )?[(\[]?([a-z])[)\].:]?")


def read_answer(value: Any, form: dict[str, Any]) -> Any:
    """The number, list or capital letter that `value` stands for, or None if it does not fit the form."""
    value = as_outcome(value)
    if form["kind"] == "numbers":
        items = [read_answer(item, {"kind": "number"}) for item in value] if isinstance(value, list) else []
        return items if len(items) == form["count"] and None not in items else None
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, str):
        value = " ".join(value[:100].casefold().replace("−", "-").split())
    if form["kind"] == "choice":
        typed = LETTER.fullmatch(value) if isinstance(value, str) else None
        return typed[1].upper() if typed and typed[1].upper() in form["options"] else None

    is_share, percent = form["kind"] == "share", False
    if isinstance(value, str) and (typed := NUMBER.fullmatch(value)):
        if not is_share and re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", typed[1]):
            return None  # 1,324 is over a thousand in India and just over one in Germany
        value = float(Fraction(typed[1].replace(",", ".")) / int(typed[2] or 1))
        percent = typed[3] in ("%", "percent", "per cent")
    if not is_number(value):
        return None
    if percent or (is_share and value > 1):  # no share is above 1, so 99.8 is a percentage
        value /= 100
    return None if is_share and not 0 <= value <= 1 else float(value)


def form_hints(forms: dict[str, dict[str, Any]], typed: dict[str, Any]) -> list[Hint]:
    """A hint for each answer that cannot be read, and one for all that are missing."""
    blank = [name for name in forms if typed[name] is ... or typed[name] is None]
    hints = [
        Hint("answer cannot be read", _why_unreadable(name, typed[name], form))
        for name, form in forms.items()
        if name not in blank and read_answer(typed[name], form) is None
    ]
    if blank:
        names = ", ".join(f"`{name}`" for name in blank)
        quotes = " A letter needs quotes." if any(forms[name]["kind"] == "choice" for name in blank) else ""
        hints.append(Hint(NOT_ATTEMPTED, f"No answer yet for {names}. Replace each `...` and run that cell.{quotes}"))
    return hints


def _why_unreadable(name: str, value: Any, form: dict[str, Any]) -> str:
    if callable(value):
        return f"`{name}` holds a function, not its result. To call a function, put its inputs in brackets after it."
    items = as_outcome(value)
    if isinstance(value, complex):
        return (
            f"`{name}` is a complex number, which Python gives for the root of a negative number. What is under "
            "your root? A power comes before a minus sign: `-3**2` is -9, and `(-3)**2` is 9."
        )
    if form["kind"] in ("number", "share") and isinstance(items, list) and len(items) > 1:
        held = f"`{name}` holds {len(items)} values, `{shown(value, most=4)}`, but should be one number."
        if isinstance(value, tuple) and type(value[-1]) is int:
            return f"{held} In Python a comma separates two values, so type 1,000 as `1000` and 0,25 as `0.25`."
        return f"{held} Which of them do you need?"
    return f"`{name}` holds `{shown(value, most=4)}`, but should be {_wanted(form)}."


def _wanted(form: dict[str, Any]) -> str:
    return {
        "number": "one number, such as `12.5`",
        "numbers": f"a list of {form.get('count')} numbers in square brackets, with commas between them",
        "share": "one number from 0 to 1, such as `0.25`",
        "choice": f'one letter in quotes, such as `"A"`, out of {", ".join(form.get("options", ""))}',
    }[form["kind"]]


def broken_rule(name: str, answer: Any, form: dict[str, Any]) -> Hint | None:
    """A hint for an answer that can be read, but that the prompt rules out."""
    if "candidates" in form and not any(same(answer, candidate) for candidate in form["candidates"]):
        return Hint("not one of the candidates", f"`{name}` must be one of {as_read(form['candidates'])}.")
    if form.get("not_negative") and answer < 0:
        return Hint("negative answer", f"`{name}` cannot be negative. Where does your minus sign come from?")
    return None


def _reminder(forms: dict[str, dict[str, Any]], answers: dict[str, Any]) -> str:
    """About decimal places. It goes by the digits alone, so a right answer such as 3 gets it too."""
    short = [
        f"`{name}` ({form['places']} asked for)"
        for name, form in forms.items()
        if form.get("places") and abs(answers[name] - round(answers[name], form["places"] - 1)) < 1e-12
    ]
    if not short:
        return ""
    return f" Few decimal places in {', '.join(short)}. That is fine if the missing digits are zeros."


def check_form(forms: dict[str, dict[str, Any]], namespace: dict[str, Any]) -> Hint:
    typed = {name: namespace.get(name) for name in forms}
    if hints := form_hints(forms, typed):
        return hints[0]
    answers = {name: read_answer(typed[name], form) for name, form in forms.items()}
    readings = {name: read_back(name, typed[name], form) for name, form in forms.items()}
    for name, form in forms.items():
        if hint := broken_rule(name, answers[name], form):
            return hint._replace(seen=readings[name])
    text = "This check does not say if they are right. Your feedback will, after you hand in."
    if above_one := [f"`{name}`" for name, form in forms.items() if is_above_one(typed[name], form)]:
        text += f" A share is never above 1: if you did not mean {', '.join(above_one)} as a percentage, look again."
    return Hint("", text + _reminder(forms, answers), seen="\n".join(readings.values()), passed=True)


def is_above_one(value: Any, form: dict[str, Any]) -> bool:
    """Whether a share was taken for a percentage although it has no % sign."""
    return form["kind"] == "share" and (read_answer(value, {"kind": "number"}) or 0) > 1


def read_back(name: str, value: Any, form: dict[str, Any]) -> str:
    answer = read_answer(value, form)
    if is_above_one(value, form):
        return f"{name} = {as_read(100 * answer)}, read as {as_read(100 * answer)}%, which is {as_read(answer)}"
    return f"{name} = {as_read(answer)}"


def as_read(answer: Any) -> str:
    if isinstance(answer, list):
        return f"[{', '.join(map(as_read, answer))}]"
    return answer if isinstance(answer, str) else format(answer, "g")
