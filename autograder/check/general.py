"""The words for mistakes that can be made in any function."""

from .hints import NOT_ATTEMPTED

GENERAL = {
    NOT_ATTEMPTED: "Write your code in `{name}`, delete the line `raise NotImplementedError()`, "
    "run that cell, then check again.",
    "function not defined": "Python does not know `{name}` yet. Keep that exact name and run its cell. "
    "If the cell shows an error, fix that first.",
    "function replaced by a value": "`{name}` is no longer a function: a line that starts `{name} =` has "
    "replaced it. Give that variable another name, then run your function's cell again.",
    "wrong number of parameters": "`{name}` must take {count} values, in the order that the exercise gives.",
    "endless loop": "Your function was still running after a very long time. What makes your loop stop?",
    "prints instead of returning": "Your function prints, but gives nothing back. Printing shows a value "
    "to a person. Which word hands it to the code that called the function?",
    "returns nothing": "Your function gave back nothing. Does every path through it end in `return`?",
    "remembers earlier calls": "The same input gave two different results, so something is left over from "
    "the call before. Where do your variables get their starting values: inside the function, or outside?",
    "ignores its inputs": "Your function gives the same result for every input. Does it use its own "
    "parameters, or values from an example outside it?",
    "wrong shape of result": "Your function should give back {shape}. Look at your `return` line.",
    "results in another order": "These are the right values in another order. The code that calls your "
    "function tells them apart only by their places. Which order does the exercise ask for?",
    "percentage instead of a share": "Your result is 100 times too large, so it is a percentage. "
    "What are the smallest and the largest values that a share can have?",
    "rounds too early": "Your result is close, but not exact. A rounded number loses detail that the next "
    "step may need, so round only when you show it to a person. Where does your function round?",
    "builds on an earlier mistake": "`{name}` uses `{earlier}`, which is not right yet. "
    "Fix `{earlier}` first, run its cell, then check this one again.",
    "bad input not refused": "This input is bad, so your function should stop with {error}. "
    "Does it have a `raise` line? If it does, is the condition above that line true for this input?",
    "None written as text": "You gave back text. Python's own `None`, which means “no value”, is not text: "
    "remove the quotes.",
    "missing import": "Python does not know `{unknown}` until you import it. Put the line `{line}` "
    "at the top of your cell, and run the cell again.",
    "built-in name replaced": "Your notebook gives the name `{shadowed}` a new value, so Python's own "
    "`{shadowed}()` no longer works. Choose another name, then restart the kernel and run all cells.",
    "stops with an error": "Your function stopped with an error. {advice}",
    "wrong result": "This is the simplest input on which your function goes wrong. Work it out by hand, "
    "then follow your code line by line. At which line do you and the code first disagree?",
}
ADVICE = {
    "NameError": "Is every name spelled the same way each time, capital letters too?",
    "UnboundLocalError": "Does each variable get a starting value inside the function, before it is used?",
    "ZeroDivisionError": "What is the bottom of your fraction for this input, and what should happen then?",
    "IndexError": "A list of n items has positions 0 to n - 1. Which position did you ask for?",
    "TypeError": "One value is not the kind that Python needs there. Is it a whole list, or `None`, "
    "where one number should be? Try this call in a new cell to see the line.",
    "ValueError": "If it comes from your own `raise`, is this input really bad? "
    "If it comes from a square root, how did the number under it get below 0?",
    "RecursionError": "Your function calls itself again and again. Did you mean to call another one?",
}
IMPORTS = {
    "math": "import math",
    "sqrt": "from math import sqrt",
    "np": "import numpy as np",
    "numpy": "import numpy",
    "statistics": "import statistics",
    "Counter": "from collections import Counter",
}
