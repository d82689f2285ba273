"""The words for mistakes that can be made in any function. Each says no more than its evidence shows."""

from typing import Any

from ..hints import CHANGES_INPUTS, NOT_ATTEMPTED, Hint

BUILDS_ON = "builds on an earlier mistake"
ENDLESS_LOOP = "endless loop"

BEFORE_IT_RUNS = {
    NOT_ATTEMPTED: "Write your code in `{name}`, delete the line `raise NotImplementedError()`, "
    "run that cell, then check again.",
    "function not defined": "Python does not know `{name}` yet. Keep that exact name and run its cell. "
    "If the cell shows an error, fix that first.",
    "function replaced by a value": "`{name}` holds a value, not a function. If a line starts `{name} =`, "
    "give that variable another name. Then run your function's cell again.",
    "wrong number of parameters": "`{name}` must take {count}, in the order that the exercise gives.",
    BUILDS_ON: "`{name}` uses `{earlier}`, which is not right yet. "
    "Fix `{earlier}` first, run its cell, then check this one again.",
}
# What the code shows. signs.py finds these.
IN_THE_CODE = {
    "parameters in another order": "Your line {line} has the parameters in another order than the exercise: "
    "`{parameters}`. Values arrive by their place, not by their name, so they get the wrong names.",
    "placeholder left in": "Your function reaches the line {line}, which only held the place for your code. "
    "Delete it. Does every path through your function then end in `return`?",
    "used up": "The line {line} makes something that can be gone through only once, and is empty after that. "
    "Your code goes through `{variable}` more than once. How can you keep its items in a list?",
    "one list with several names": "The line {line} makes one list, and gives it several names. What you add through "
    "one name shows up under them all. How can each name get a list of its own?",
    "value thrown away": "The line {line} works out a value, but does not keep it. Python keeps a value "
    "only if you store it with `=` or `+=`, or hand it back with `return`. Where should this one go?",
    "== instead of =": "The line {line} only asks whether two things are equal, and changes nothing. "
    "Which sign stores a value?",
    "=+ instead of +=": "In the line {line}, Python reads `=+` as a plain `=`, so the old value is replaced. "
    "In which order do the two signs stand when you add to a variable?",
    "error built but not raised": "The line {line} names an error, but does not stop the program with it. "
    "Which word does that?",
    "& or | between comparisons": "In the line {line}, Python works out `&` and `|` before it compares, so this is "
    "not two comparisons. Which words join two conditions?",
    "one comparison for two values": "In the line {line}, the value after `or` or `and` is not compared with "
    "anything: Python judges each side by itself. Does each side have its own comparison?",
    "^ instead of **": "The line {line} uses `^`, which is not a power in Python: `3 ^ 2` is 1. "
    "Which sign raises a number to a power?",
    "missing * before a bracket": "In the line {line}, a bracket follows a value directly. In mathematics that "
    "multiplies, but Python takes it for a call. Which sign multiplies?",
    "return inside the loop": "The line {line} is inside your loop. A function ends as soon as it reaches `return`, "
    "so the loop never has a second turn. How far should that line be indented?",
    "starting value inside the loop": "The line {line} is inside your loop, so each turn starts `{variable}` again "
    "and forgets the turns before it. Where should it get its starting value?",
    "code after return": "The line {line} never runs, because the function ends at `{above}` just above it. {question}",
    "function's name used for a variable": "You have a variable called `{variable}`, which hides the function "
    "`{variable}()` in the line {line}. What else could you call your variable?",
    "built-in name replaced": "Your notebook gives the name `{variable}` a value, so Python's own `{variable}()` no "
    "longer works in the line {line}. Choose another name, then restart the kernel and run all cells.",
}
# What its results show, on all the practice inputs.
IN_THE_RESULTS = {
    CHANGES_INPUTS: "It changes the data that it is given, though: `{old}` became `{new}`. "
    "Code that uses that data later would go wrong. Can you read it without changing it?",
    ENDLESS_LOOP: "Your function was still running after {steps:,} steps. What should make your loop stop, "
    "and does that ever change?",
    "prints instead of returning": "Your function prints, but gives nothing back. Printing shows a value "
    "to a person. Which word hands it to the code that called the function?",
    "returns nothing": "Your function gives back `None` where a result is due. Does it always reach a "
    "`return` line, and what does that line give back?",
    "remembers earlier calls": "The same input gave two different results. Does your function use chance, or a "
    "variable that gets its starting value outside it and so remembers the call before?",
    "ignores its inputs": "Your function gives the same result for every input.",
    "wrong shape of result": "Your function gives back {given}, but should give back {shape}.",
    "function not called": "You give back a function, not its result. Did you mean a variable with a similar "
    "name? Or did you mean to call it, with its inputs in round brackets?",
    "results in another order": "These are the right values in another order. The code that calls your "
    "function tells them apart only by their places. Which order does the exercise ask for?",
    "percentage instead of a share": "{result} is 100 times too large, as a percentage would be. "
    "What are the smallest and the largest values that a share can have?",
    "rounds too early": "{result} is close, but not exact, and the line {line} rounds. A rounded number loses detail "
    "that the next step may need, so round only when you show it to a person.",
    "close, but not exact": "{result} is close to the right one, but not exact. Where is the detail lost?",
    "decimals lost": "{result} has lost its decimals, and the line {line} makes a whole number. "
    "How do you keep the part after the point?",
    "number written as text": "{result} is text, which only looks like a number. Other code cannot calculate with "
    "it. How do you give back the number itself?",
    "None written as text": "You gave back text. Python's own `None`, which means “no value”, is not text, "
    "so it has no quotes.",
    "bad input not refused": "This input is bad, so your function should refuse it with {error}. "
    "Is there a condition for such an input, and does it come first?",
    "bad input refused in another way": "Your function notices bad input, but it should stop with {error}, so that "
    "the caller cannot overlook it. What does it do instead?",
    "missing import": "Python does not know `{unknown}` until you import it. Put the line `{line}` "
    "at the top of your cell, and run the cell again.",
    "stops with an error": "Your function stopped with an error.",
    "wrong result": "Your function is wrong on {wrong} of the {count} practice inputs.",
}
# These show an idea that needs teaching, and not only a slip in Python.
IDEAS = {
    "undefined case not handled": "For this input there is nothing to work out, so the exercise asks for `None`. "
    "Your function stops with an error before it gives that back. "
    "Is there a test for just this case, and what happens after it?",
    "undefined reported as a value": "For this input there is nothing to work out, so the exercise asks for `None`, "
    "which means “no value”. You give `{value}` instead. All your other results are right.",
    "a result reported as undefined": "Your function says `None`, “no value”, but this input does have a result"
    "{zero}. When exactly does the exercise ask for `None`?",
}
GENERAL = BEFORE_IT_RUNS | IN_THE_CODE | IN_THE_RESULTS | IDEAS


def general_hint(label: str, name: str, **details: Any) -> Hint:
    return Hint(label, GENERAL[label].format(name=name, **details))
