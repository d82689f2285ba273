"""Ways in which teachers write nbgrader test cells, each with a synthetic right answer and a synthetic wrong one.

The ways of a notebook run in order in one kernel, so each has names of its own and puts back what it replaces.
Left out, because nbgrader marks them unfairly: right code that warns or writes to stderr, a last value of False,
a negative number, NaN or a NumPy scalar, and a student's variable that hides a builtin that the test uses.
"""

from typing import NamedTuple


class Way(NamedTuple):
    """Each piece of code is dedented before it goes into its cell."""

    name: str
    solution: str
    right: str
    wrong: str
    visible: str = ""
    hidden: str = ""
    given: str = ""
    given_tags: tuple[str, ...] = ()
    points: int = 1


MOCKS_AND_SOURCE = [
    Way(
        "patch-print",
        solution="def greet(name): print(f'Hello, {name}!')",
        right="def greet(who): print('Hello, ' + who + '!')",
        wrong="def greet(name): return f'Hello, {name}!'",
        visible="""
            from unittest.mock import patch
            with patch('builtins.print') as printed:
                greet('Ada')
            printed.assert_called_once_with('Hello, Ada!')""",
    ),
    Way(
        "patch-input",
        solution="def ask_sum(): return int(input('First: ')) + int(input('Second: '))",
        right="def ask_sum(): return sum(int(input('A number? ')) for turn in range(2))",
        wrong="def ask_sum(): return int(input('First: ') + input('Second: '))",
        hidden="""
            from unittest import mock
            with mock.patch('builtins.input', side_effect=['4', '17']) as asked:
                assert ask_sum() == 21
            assert asked.call_count == 2""",
    ),
    Way(
        "patch-a-helper-in-main",
        given="def tax_rate(): return 0.25",
        solution="def with_tax(price): return price * (1 + tax_rate())",
        right="def with_tax(price): return price + price * tax_rate()",
        wrong="def with_tax(price): return price * 1.25",
        visible="assert with_tax(8) == 10",
        hidden="""
            from unittest.mock import patch
            with patch('__main__.tax_rate', return_value=0.5):
                assert with_tax(8) == 12
            assert with_tax(8) == 10""",
    ),
    Way(
        "patch-a-library-function-by-decorator",
        given="import time",
        solution="""
            def back_off(tries):
                for n in range(tries): time.sleep(2 ** n)""",
        right="""
            def back_off(tries):
                for pause in [1 << n for n in range(tries)]: time.sleep(pause)""",
        wrong="""
            def back_off(tries):
                for n in range(tries): time.sleep(2 * n)""",
        hidden="""
            from unittest.mock import call, patch
            @patch('time.sleep')
            def check_pauses(sleep):
                back_off(3)
                assert sleep.call_args_list == [call(1), call(2), call(4)]
            check_pauses()""",
    ),
    Way(
        "patch-the-environment",
        given="import os",
        solution="def course_level(): return int(os.environ.get('COURSE_LEVEL', 1))",
        right="def course_level(): return int(os.getenv('COURSE_LEVEL') or '1')",
        wrong="def course_level(): return os.environ.get('COURSE_LEVEL', 1)",
        visible="assert course_level() == 1",
        hidden="""
            from unittest.mock import patch
            with patch.dict(os.environ, COURSE_LEVEL='3'):
                assert course_level() == 3""",
    ),
    Way(
        "mock-open",
        solution="""
            def first_line(path):
                with open(path) as file: return file.readline().strip()""",
        right="def first_line(path): return open(path).read().splitlines()[0]",
        wrong="""
            def first_line(path):
                with open(path) as file: return file.readline()""",
        hidden=r"""
            from unittest.mock import mock_open, patch
            with patch('__main__.open', mock_open(read_data='title\nbody\n')) as opener:
                assert first_line('story.txt') == 'title'
            assert opener.call_args.args[0] == 'story.txt'""",
    ),
    Way(
        "mock-as-a-spy",
        solution="def first_match(test, items): return next(item for item in items if test(item))",
        right="def first_match(test, items): return next(filter(test, items))",
        wrong="def first_match(test, items): return [item for item in items if test(item)][0]",
        hidden="""
            from unittest.mock import Mock
            spy = Mock(side_effect=lambda n: n > 4)
            assert first_match(spy, [1, 5, 7, 9]) == 5
            assert spy.call_count == 2, 'Stop at the first match.'""",
    ),
    Way(
        "mock-any",
        solution="def remind(mailer, user): mailer.send(user['email'], 'Your book is due.', urgent=True)",
        right="def remind(mailer, user): mailer.send(user['email'], f\"Bring it back, {user['name']}\", urgent=True)",
        wrong="def remind(mailer, user): mailer.send(user['name'], 'Your book is due.', urgent=True)",
        visible="""
            from unittest.mock import ANY, MagicMock
            mailer = MagicMock(spec=['send'])
            remind(mailer, {'name': 'Bo', 'email': 'bo@example.org'})
            mailer.send.assert_called_once_with('bo@example.org', ANY, urgent=True)""",
    ),
    Way(
        "count-recursive-calls",
        solution="def power(x, n): return 1 if n == 0 else power(x * x, n // 2) * (x if n % 2 else 1)",
        right="""
            def power(x, n):
                if n == 0: return 1
                half = power(x, n // 2)
                return half * half * x ** (n % 2)""",
        wrong="def power(x, n): return 1 if n == 0 else x * power(x, n - 1)",
        hidden="""
            from unittest.mock import patch
            with patch('__main__.power', wraps=power) as counted:
                assert power(2, 20) == 1048576
            assert 2 <= counted.call_count <= 7""",
    ),
    Way(
        "inspect-signature",
        solution="def clamp(x, low=0, *, high=1): return max(low, min(x, high))",
        right="def clamp(x: float, low: float = 0, *, high: float = 1) -> float: return sorted([low, x, high])[1]",
        wrong="def clamp(x, low=0, high=1): return max(low, min(x, high))",
        visible="""
            import inspect
            parameters = inspect.signature(clamp).parameters
            assert list(parameters) == ['x', 'low', 'high'] and parameters['low'].default == 0""",
        hidden="assert parameters['high'].kind is inspect.Parameter.KEYWORD_ONLY",
    ),
    Way(
        "inspect-getsource",
        solution="""
            def digit_count(n):
                ### BEGIN SOLUTION
                count = 1
                while n >= 10: n, count = n // 10, count + 1
                return count
                ### END SOLUTION""",
        right="""
            def digit_count(n):
                digits = 1
                while 10 ** digits <= n:
                    digits += 1
                return digits""",
        wrong="def digit_count(n): return len(str(n))",
        visible="assert digit_count(1000) == 4",
        hidden="""
            import inspect
            assert 'while' in inspect.getsource(digit_count) and 'str(' not in inspect.getsource(digit_count)""",
    ),
    Way(
        "inspect-isgeneratorfunction",
        solution="""
            def countdown(n):
                for step in range(n): yield n - step""",
        right="def countdown(n): yield from range(n, 0, -1)",
        wrong="def countdown(n): return list(range(n, 0, -1))",
        hidden="""
            from inspect import isgeneratorfunction
            assert list(countdown(3)) == [3, 2, 1] and isgeneratorfunction(countdown)""",
    ),
    Way(
        "ast-of-the-source",
        solution="def evens(numbers): return [n for n in numbers if n % 2 == 0]",
        right="def evens(xs): return [x for x in xs if not x & 1]  # no for loop needed",
        wrong="""
            def evens(numbers):
                found = []
                for n in numbers:
                    if n % 2 == 0: found.append(n)
                return found""",
        hidden="""
            import ast, inspect
            kinds = {type(node) for node in ast.walk(ast.parse(inspect.getsource(evens)))}
            assert ast.ListComp in kinds and ast.For not in kinds
            assert evens([1, 2, 4]) == [2, 4]""",
    ),
    Way(
        "code-object-and-annotations",
        solution="def longest(words: list[str]) -> str: return max(words, key=len)",
        right="def longest(words: 'list[str]') -> 'str': return max((len(word), word) for word in words)[1]",
        wrong="def longest(words: list[str]) -> str: return sorted(words, key=len)[-1]",
        hidden="""
            import typing
            assert typing.get_type_hints(longest) == {'words': list[str], 'return': str}
            assert longest(['to', 'three', 'a']) == 'three'
            assert not {'sorted', 'sort'} & set(longest.__code__.co_names)""",
    ),
    Way(
        "ban-a-builtin",
        solution="def add_up(xs): return xs[0] + add_up(xs[1:]) if xs else 0",
        right="""
            def add_up(xs):
                so_far = 0
                for x in xs: so_far += x
                return so_far""",
        wrong="def add_up(xs): return sum(xs)",
        hidden="""
            import builtins
            real_sum = builtins.sum
            del builtins.sum
            try:
                assert add_up([1, 2, 3]) == 6
            finally:
                builtins.sum = real_sum""",
    ),
    Way(
        "ban-a-builtin-with-a-global",
        solution="def smallest(xs): return sorted(xs)[0]",
        right="def smallest(xs): return -max(-x for x in xs)",
        wrong="def smallest(xs): return min(xs)",
        visible="""
            def min(*args, **kwargs): raise AssertionError('Do not use min.')
            try:
                assert smallest([4, 2, 8]) == 2
            finally:
                del min""",
    ),
    Way(
        "ban-a-library-function",
        given="import statistics",
        solution="def middle(xs): return sorted(xs)[len(xs) // 2]",
        right="def middle(xs): return sorted(xs, reverse=True)[(len(xs) - 1) // 2]",
        wrong="def middle(xs): return statistics.median(xs)",
        hidden="""
            real_median, statistics.median = statistics.median, None
            try:
                found = middle([9, 1, 5, 3, 7])
            finally:
                statistics.median = real_median
            assert found == statistics.median([9, 1, 5, 3, 7])""",
    ),
    Way(
        "delete-a-helper",
        solution="""
            def is_vowel(letter): return letter in 'aeiou'
            def vowel_count(word): return sum(is_vowel(letter) for letter in word)""",
        right="""
            is_vowel = lambda letter: letter in set('uoiea')
            def vowel_count(word): return len(list(filter(is_vowel, word)))""",
        wrong="""
            def is_vowel(letter): return letter in 'aeiou'
            def vowel_count(word): return sum(letter in 'aeiou' for letter in word)""",
        visible="""
            assert vowel_count('queue') == 4
            kept = is_vowel
            del is_vowel
            try: vowel_count('queue')
            except NameError: pass
            else: raise AssertionError('vowel_count must call is_vowel.')
            finally: is_vowel = kept""",
    ),
    Way(
        "an-import-in-a-test",
        solution="def halve(n): return n / 2",
        right="def halve(n): return 0.5 * n",
        wrong="def halve(n): return n // 2",
        visible="""
            import math
            from fractions import Fraction
            def assert_close(got, wanted): assert math.isclose(got, wanted), f'{got} is not {wanted}'
            assert_close(halve(3), Fraction(3, 2))""",
    ),
    Way(
        "leaning-on-that-import",
        solution="def disc_area(radius): return math.pi * radius ** 2",
        right="def disc_area(r): return math.tau * r * r * Fraction(1, 2)",
        wrong="def disc_area(radius): return 2 * math.pi * radius",
        hidden="assert_close(disc_area(3), 9 * math.pi)",
    ),
    Way(
        "the-last-input",
        solution="seconds_in_a_week = 7 * 24 * 60 * 60",
        right="seconds_in_a_week = 3600 * 168",
        wrong="seconds_in_a_week = 604800",
        hidden="assert seconds_in_a_week == 604800 and '*' in In[-2], 'Let Python do the multiplying.'",
    ),
    Way(
        "the-last-output",
        solution="2 ** 10",
        right="kilo = 32 * 32\nkilo",
        wrong="2 ^ 10",
        visible="assert _ == 1024",
    ),
    Way(
        "dir-and-globals",
        solution="boiling_point, freezing_point = 100, 0",
        right="freezing_point = 0\nboiling_point = freezing_point + 100",
        wrong="boiling_point, freezingPoint = 100, 0",
        visible="assert 'boiling_point' in dir(), 'Define boiling_point.'",
        hidden="""
            for wanted, value in {'boiling_point': 100, 'freezing_point': 0}.items():
                assert globals().get(wanted) == value, wanted""",
    ),
    Way(
        "a-global-that-the-test-sets",
        given="balance = 0",
        solution="""
            def pay_in(amount):
                global balance
                balance += amount""",
        right="""
            def pay_in(money):
                global balance
                balance = money + balance""",
        wrong="""
            def pay_in(amount):
                global balance
                balance = amount""",
        hidden="balance = 30\npay_in(12)\nassert balance == 42",
    ),
]

OBJECTS = [
    Way(
        "in-place",
        solution="def drop_negatives(xs): xs[:] = [x for x in xs if x >= 0]",
        right="""
            def drop_negatives(xs):
                for place in reversed(range(len(xs))):
                    if xs[place] < 0: del xs[place]""",
        wrong="def drop_negatives(xs): xs = [x for x in xs if x >= 0]",
        hidden="""
            readings = alias = [3, -1, -2, 5]
            assert drop_negatives(readings) is None and alias == [3, 5]""",
    ),
    Way(
        "no-aliasing",
        solution="def new_board(n): return [[0] * n for row in range(n)]",
        right="def new_board(n): return list(map(list, [(0,) * n] * n))",
        wrong="def new_board(n): return [[0] * n] * n",
        visible="assert new_board(2) == [[0, 0], [0, 0]]",
        hidden="""
            board = new_board(2)
            board[0][0] = 1
            assert board == [[1, 0], [0, 0]] and len({id(row) for row in board}) == 2""",
    ),
    Way(
        "the-very-same-object",
        solution="def oldest(pets): return max(pets, key=lambda pet: pet['age'])",
        right="def oldest(pets): return sorted(pets, key=lambda pet: -pet['age'])[0]",
        wrong="""
            def oldest(pets):
                pets.sort(key=lambda pet: pet['age'])
                return pets[-1]""",
        hidden="""
            import copy
            rex = {'age': 9}
            pets = [rex, {'age': 2}]
            before = copy.deepcopy(pets)
            assert oldest(pets) is rex and pets == before""",
    ),
    Way(
        "inheritance",
        given="""
            from abc import ABC, abstractmethod
            class Shape(ABC):
                def __init__(self, label): self.label = label
                @abstractmethod
                def area(self): ...
                def describe(self): return f'{self.label} of area {self.area()}'""",
        solution="""
            class Square(Shape):
                def __init__(self, side):
                    super().__init__('square')
                    self.side = side
                def area(self): return self.side ** 2""",
        right="""
            class Square(Shape):
                def __init__(self, side):
                    Shape.__init__(self, 'square')
                    self._area = side * side
                def area(self): return self._area""",
        wrong="""
            class Square(Shape):
                def __init__(self, side): self.side = side
                def area(self): return self.side ** 2""",
        visible="assert issubclass(Square, Shape) and 'describe' not in vars(Square)",
        hidden="assert Square(3).describe() == 'square of area 9'",
    ),
    Way(
        "the-test-makes-a-subclass",
        solution="""
            class Letter:
                def ending(self): return 'Yours'
                def sign(self, name): return f'{self.ending()}, {name}'""",
        right="""
            class Letter:
                def sign(self, name): return ', '.join([self.ending(), name])
                def ending(self): return 'Yours'""",
        wrong="""
            class Letter:
                def ending(self): return 'Yours'
                def sign(self, name): return f'Yours, {name}'""",
        hidden="""
            class Note(Letter):
                def ending(self): return super().ending() + ' ever'
            assert Note().sign('Jo') == 'Yours ever, Jo'""",
    ),
    Way(
        "dunder-methods",
        solution="""
            class Money:
                def __init__(self, cents): self.cents = cents
                def __add__(self, other): return Money(self.cents + other.cents)
                def __eq__(self, other): return self.cents == other.cents
                def __hash__(self): return hash(self.cents)
                def __repr__(self): return f'Money({self.cents})'""",
        right="""
            class Money:
                def __init__(self, cents): self.n = cents
                def __add__(self, other): return type(self)(other.n + self.n)
                def __eq__(self, other): return isinstance(other, Money) and self.n == other.n
                def __hash__(self): return self.n
                def __repr__(self): return 'Money(%d)' % self.n""",
        wrong="""
            class Money:
                def __init__(self, cents): self.cents = cents
                def __add__(self, other): return Money(self.cents + other.cents)
                def __eq__(self, other): return self.cents == other.cents
                def __repr__(self): return f'Money({self.cents})'""",
        visible="assert Money(2) + Money(3) == Money(5) != Money(6)",
        hidden="""
            assert eval(repr(Money(7))) == Money(7)
            assert len({Money(1), Money(1), Money(2)}) == 2""",
    ),
    Way(
        "dataclass",
        given="import dataclasses",
        solution="""
            @dataclasses.dataclass(frozen=True)
            class Book:
                title: str
                year: int = 2000""",
        right="Book = dataclasses.make_dataclass('Book', [('title', str), ('year', int, 2000)], frozen=True)",
        wrong="""
            @dataclasses.dataclass
            class Book:
                title: str
                year: int = 2000""",
        visible="""
            assert [field.name for field in dataclasses.fields(Book)] == ['title', 'year']
            assert dataclasses.asdict(dataclasses.replace(Book('Emma'), year=1815))['year'] == 1815""",
        hidden="""
            try: Book('Emma').year = 1
            except dataclasses.FrozenInstanceError: pass
            else: assert False, 'A Book must be frozen.'""",
    ),
    Way(
        "property",
        solution="""
            class Oven:
                def __init__(self, celsius): self.celsius = celsius
                @property
                def kelvin(self): return self.celsius + 273""",
        right="""
            class Oven:
                kelvin = property(lambda self: 273 + self.celsius)
                def __init__(self, degrees): self.celsius = degrees""",
        wrong="""
            class Oven:
                def __init__(self, celsius): self.celsius, self.kelvin = celsius, celsius + 273""",
        hidden="""
            oven = Oven(20)
            oven.celsius = 200
            assert oven.kelvin == 473 and isinstance(Oven.kelvin, property) and Oven.kelvin.fset is None""",
    ),
    Way(
        "own-exception",
        solution="""
            class Overdrawn(ValueError):
                def __init__(self, short): self.short = short
            def withdraw(funds, amount):
                if amount > funds: raise Overdrawn(amount - funds)
                return funds - amount""",
        right="""
            class Overdrawn(ValueError): pass
            def withdraw(funds, amount):
                if funds >= amount: return funds - amount
                error = Overdrawn('not enough money')
                error.short = amount - funds
                raise error""",
        wrong="""
            class Overdrawn(ValueError): pass
            def withdraw(funds, amount):
                if amount > funds: raise ValueError('not enough money')
                return funds - amount""",
        hidden="""
            try: withdraw(5, 8)
            except Overdrawn as error: assert error.short == 3 and isinstance(error, ValueError)
            else: raise AssertionError('Nothing was raised.')""",
    ),
    Way(
        "enum-and-pickle",
        solution="import enum\nclass Suit(enum.Enum): HEARTS, SPADES = 1, 2",
        right="from enum import Enum\nSuit = Enum('Suit', 'HEARTS SPADES')",
        wrong="class Suit: HEARTS, SPADES = 1, 2",
        hidden="""
            import pickle
            assert [suit.name for suit in Suit] == ['HEARTS', 'SPADES']
            assert pickle.loads(pickle.dumps(Suit.SPADES)) is Suit(2)""",
    ),
    Way(
        "context-manager",
        solution="""
            class Lamp:
                def __enter__(self):
                    self.on = True
                    return self
                def __exit__(self, *error): self.on = False""",
        right="""
            import contextlib, types
            @contextlib.contextmanager
            def Lamp():
                lamp = types.SimpleNamespace(on=True)
                try: yield lamp
                finally: lamp.on = False""",
        wrong="""
            import contextlib, types
            @contextlib.contextmanager
            def Lamp():
                lamp = types.SimpleNamespace(on=True)
                yield lamp
                lamp.on = False""",
        hidden="""
            try:
                with Lamp() as lamp:
                    assert lamp.on
                    raise KeyError('fuse')
            except KeyError:
                assert not lamp.on
            else:
                assert False, 'The error must get out.'""",
    ),
    Way(
        "lazy-generator",
        solution="""
            def running_total(numbers):
                total = 0
                for n in numbers:
                    total += n
                    yield total""",
        right="from itertools import accumulate\ndef running_total(numbers): return accumulate(numbers)",
        wrong="""
            def running_total(numbers):
                numbers = list(numbers)
                for end in range(len(numbers)): yield sum(numbers[:end + 1])""",
        hidden="""
            from itertools import islice
            stream = iter(range(1, 100))
            assert list(islice(running_total(stream), 3)) == [1, 3, 6]
            assert next(stream) == 4, 'Read no further than you must.'""",
    ),
    Way(
        "decorator",
        given="import functools",
        solution="""
            def doubled(function):
                @functools.wraps(function)
                def wrapper(*args, **kwargs): return 2 * function(*args, **kwargs)
                return wrapper""",
        right="def doubled(f): return functools.update_wrapper(lambda *a, **k: f(*a, **k) * 2, f)",
        wrong="def doubled(f): return lambda *a, **k: 2 * f(*a, **k)",
        visible="""
            @doubled
            def plus(a, b=1):
                'Adds.'
                return a + b
            assert plus(2, b=3) == 10""",
        hidden="assert (plus.__name__, plus.__doc__, plus.__wrapped__(2)) == ('plus', 'Adds.', 3)",
    ),
    Way(
        "closure",
        solution="""
            def make_counter():
                count = 0
                def counter():
                    nonlocal count
                    count += 1
                    return count
                return counter""",
        right="""
            def make_counter():
                calls = []
                return lambda: calls.append(1) or len(calls)""",
        wrong="""
            calls = []
            def make_counter(): return lambda: calls.append(1) or len(calls)""",
        hidden="""
            one, other = make_counter(), make_counter()
            assert [one(), one(), other()] == [1, 2, 1] and one.__closure__""",
    ),
    Way(
        "a-given-cell-that-raises",
        given="stock = {'apples': 3}\nstock['pears']",
        given_tags=("raises-exception",),
        solution="def in_stock(fruit): return stock.get(fruit, 0)",
        right="def in_stock(fruit): return stock[fruit] if fruit in stock else 0",
        wrong="def in_stock(fruit): return stock.get(fruit)",
        hidden="assert (in_stock('apples'), in_stock('pears')) == (3, 0)",
    ),
    Way(
        "pytest-raises",
        solution="""
            def parse_age(text):
                if int(text) < 0: raise ValueError('negative age')
                return int(text)""",
        right="""
            def parse_age(text):
                if text.startswith('-'): raise ValueError(f'{text} is negative')
                return int(text)""",
        wrong="def parse_age(text): return abs(int(text))",
        visible="import pytest\nassert parse_age('7') == 7",
        hidden="""
            with pytest.raises(ValueError, match='negative') as caught:
                parse_age('-7')
            assert caught.type is ValueError""",
    ),
    Way(
        "pytest-approx",
        solution="def shares(counts): return {key: n / sum(counts.values()) for key, n in counts.items()}",
        right="def shares(counts): return {key: counts[key] * sum(counts.values()) ** -1 for key in counts}",
        wrong="def shares(counts): return {key: round(n / sum(counts.values()), 2) for key, n in counts.items()}",
        hidden="""
            from pytest import approx
            assert shares({'a': 1, 'b': 2}) == approx({'a': 0.33333, 'b': 0.66667}, abs=1e-4)""",
    ),
    Way(
        "pytest-warns",
        given="import warnings",
        solution="def old_name(): warnings.warn('use new_name', DeprecationWarning)",
        right="def old_name(): warnings.warn(DeprecationWarning('Please call new_name.'), stacklevel=2)",
        wrong="def old_name(): print('Warning: use new_name')",
        hidden="import pytest\nwith pytest.warns(DeprecationWarning, match='new_name'): old_name()",
    ),
    Way(
        "testcase-assert-methods",
        solution="def divisors(n): return [d for d in range(1, n + 1) if n % d == 0]",
        right="def divisors(n): return [n // d for d in range(1, n + 1) if not n % d]",
        wrong="def divisors(n): return [d for d in range(1, n) if n % d == 0]",
        visible="from unittest import TestCase\ncase = TestCase()\ncase.assertIsInstance(divisors(6), list)",
        hidden="case.assertCountEqual(divisors(6), [1, 2, 3, 6])\ncase.assertRaises(TypeError, divisors, 'six')",
    ),
    Way(
        "unittest-suite",
        solution="def is_leap(year): return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)",
        right="from calendar import isleap as is_leap",
        wrong="def is_leap(year): return year % 4 == 0",
        hidden="""
            import sys, unittest
            class LeapYears(unittest.TestCase):
                def test_years(self):
                    for year, leap in [(2024, True), (2023, False), (1900, False), (2000, True)]:
                        with self.subTest(year): self.assertEqual(is_leap(year), leap)
            runner = unittest.TextTestRunner(stream=sys.stdout)
            assert unittest.main(argv=['', 'LeapYears'], exit=False, testRunner=runner).result.wasSuccessful()""",
    ),
    Way(
        "assert-logs",
        given="import logging\nshop_log = logging.getLogger('shop')",
        solution="def sell(item): shop_log.info('sold %s', item)",
        right="def sell(item): logging.getLogger('shop').log(logging.INFO, f'sold {item}')",
        wrong="def sell(item): shop_log.debug('sold %s', item)",
        hidden="""
            import unittest
            with unittest.TestCase().assertLogs('shop', 'INFO') as logs: sell('tea')
            assert logs.output == ['INFO:shop:sold tea']""",
    ),
    Way(
        "doctest",
        solution="""
            def initials(name):
                '''
                >>> initials('ada king')
                'AK'
                '''
                ### BEGIN SOLUTION
                return ''.join(word[0] for word in name.upper().split())
                ### END SOLUTION""",
        right="""
            def initials(name):
                '''
                >>> initials('ada king')
                'AK'
                '''
                return ''.join(filter(str.isupper, name.title()))""",
        wrong="""
            def initials(name):
                '''
                >>> initials('ada king')
                'AK'
                '''
                return ''.join(word[0] for word in name.split())""",
        visible="""
            import doctest
            (examples,) = doctest.DocTestFinder().find(initials, globs=globals())
            outcome = doctest.DocTestRunner(verbose=False).run(examples)
            assert outcome.attempted and not outcome.failed""",
    ),
    Way(
        "redirect-stdout",
        solution="""
            def stairs(n):
                for width in range(1, n + 1): print('#' * width)""",
        right=r"""
            import sys
            def stairs(n): sys.stdout.write(''.join('#' * (row + 1) + '\n' for row in range(n)))""",
        wrong="""
            def stairs(n):
                for width in range(n): print('#' * width)""",
        hidden="""
            from contextlib import redirect_stdout
            from io import StringIO
            with redirect_stdout(StringIO()) as said: stairs(3)
            assert said.getvalue().splitlines() == ['#', '##', '###']""",
    ),
    Way(
        "partial-credit",
        solution="def sign(x): return (x > 0) - (x < 0)",
        right="def sign(x): return x and x // abs(x)",
        wrong="def sign(x): return 1 if x > 0 else -1",
        hidden="""
            earned = 0
            for x, wanted, worth in [(5, 1, 1), (-5, -1, 0.5), (0, 0, 1.5)]:
                try:
                    assert sign(x) == wanted
                    earned += worth
                except Exception:
                    print('Wrong for', x)
            earned""",
        points=3,
    ),
    Way(
        "failure-on-stderr",
        solution="def is_palindrome(text): return text.lower() == text.lower()[::-1]",
        right="def is_palindrome(text): return list(text.upper()) == list(reversed(text.upper()))",
        wrong="def is_palindrome(text): return text == text[::-1]",
        visible="""
            import sys
            if is_palindrome('Anna') and not is_palindrome('Anne'): print('Well done.')
            else: print('Capitals should not matter.', file=sys.stderr)""",
    ),
    Way(
        "a-last-value-that-is-no-number",
        solution="def shout(text): return text.upper() + '!'",
        right="def shout(text): return f'{text}!'.upper()",
        wrong="def shout(text): return text.capitalize() + '!'",
        visible="assert shout('hey') == 'HEY!'\nshout('all correct')",
        points=2,
    ),
]

DATA = [
    Way(
        "numpy-testing",
        given="import numpy as np\nimport pandas as pd\nimport matplotlib.pyplot as plt",
        solution="def centre(table): return table - table.mean(axis=0)",
        right="def centre(table): return np.column_stack([column - np.average(column) for column in table.T])",
        wrong="def centre(table): return table - table.mean()",
        visible="np.testing.assert_equal(centre(np.ones((3, 2))).shape, (3, 2))",
        hidden="np.testing.assert_allclose(centre(np.array([[1, 10], [3, 30]])), [[-1, -10], [1, 10]])",
    ),
    Way(
        "numpy-view",
        solution="def inner(image): return image[1:-1, 1:-1]",
        right="def inner(image): return image[1:-1][:, 1:image.shape[1] - 1]",
        wrong="def inner(image): return np.array(image[1:-1, 1:-1])",
        hidden="""
            image = np.zeros((4, 4), dtype=np.uint8)
            inner(image)[:] = 1
            assert image.sum() == 4 and np.shares_memory(inner(image), image) and inner(image).base is image""",
    ),
    Way(
        "random-seed",
        given="import random",
        solution="def roll(n): return [random.randint(1, 6) for die in range(n)]",
        right="from random import randrange\ndef roll(n): return [1 + randrange(6) for die in range(n)]",
        wrong="def roll(n): return [random.randrange(1, 6) for die in range(n)]",
        hidden="""
            random.seed(11)
            rolled = roll(40)
            random.seed(11)
            assert rolled == [random.randint(1, 6) for die in range(40)]""",
    ),
    Way(
        "numpy-seed-in-a-given-cell",
        given="np.random.seed(5)",
        solution="heights = np.random.normal(170, 9, size=50)",
        right="heights = 170 + 9 * np.random.randn(50)",
        wrong="heights = 170 + 9 * np.random.rand(50)",
        hidden="assert np.allclose(heights, np.random.RandomState(5).normal(170, 9, 50))",
    ),
    Way(
        "numpy-generator-passed-in",
        solution="def resample(xs, rng): return rng.choice(xs, len(xs))",
        right="def resample(xs, rng): return xs[rng.integers(len(xs), size=len(xs))]",
        wrong="def resample(xs, rng): return np.random.default_rng(3).choice(xs, len(xs))",
        hidden="""
            rng, twin, xs = np.random.default_rng(3), np.random.default_rng(3), np.arange(20)
            for turn in range(2):
                np.testing.assert_array_equal(resample(xs, rng), twin.choice(xs, 20))
            assert rng.random() == twin.random()""",
    ),
    Way(
        "a-data-file-and-a-frame",
        given="rain = pd.read_csv('data/rain.csv', parse_dates=['day'])",
        solution="wet = rain[rain.mm > 3].reset_index(drop=True)",
        right="wet = rain.query('mm > 3').sort_values('day', ignore_index=True)",
        wrong="wet = rain[rain.mm >= 3].reset_index(drop=True)",
        visible="assert isinstance(wet, pd.DataFrame) and list(wet.columns) == ['day', 'town', 'mm']",
        hidden="pd.testing.assert_frame_equal(wet, rain.iloc[[1, 3]].reset_index(drop=True))",
    ),
    Way(
        "series-with-labels",
        solution="by_town = rain.groupby('town').mm.sum()",
        right="by_town = rain.pivot_table(index='town', values='mm', aggfunc='sum')['mm']",
        wrong="by_town = rain.groupby('town').mm.sum().reset_index(drop=True)",
        hidden="""
            from pandas.testing import assert_series_equal
            assert_series_equal(by_town, pd.Series({'Aston': 3.5, 'Brill': 17.0}), check_names=False)
            assert by_town.idxmax() == 'Brill' and by_town.loc['Aston'] == 3.5""",
    ),
    Way(
        "timestamp",
        solution="wettest_day = rain.day[rain.mm.idxmax()]",
        right="wettest_day = rain.set_index('day').mm.nlargest(1).index[0]",
        wrong="wettest_day = rain.day.max()",
        visible="assert isinstance(wettest_day, pd.Timestamp)",
        hidden="assert wettest_day - pd.Timestamp('2021-03-01') == pd.Timedelta(days=1)",
    ),
    Way(
        "a-frame-left-unchanged",
        solution="def with_cm(frame): return frame.assign(cm=frame.mm / 10)",
        right="def with_cm(frame): return frame.join(frame['mm'].div(10).rename('cm'))",
        wrong="""
            def with_cm(frame):
                frame['cm'] = frame.mm / 10
                return frame""",
        hidden="""
            sample = pd.DataFrame({'mm': [5.0, None]}, index=['mon', 'tue'])
            assert with_cm(sample).at['mon', 'cm'] == 0.5 and with_cm(sample).cm.isna().sum() == 1
            assert 'cm' not in sample""",
    ),
    Way(
        "axes-from-an-answer-cell",
        solution="fig, ax = plt.subplots()\nax.plot([1, 2, 3], [1, 4, 9])\nax.set_xlabel('side')",
        right="""
            plt.plot(np.arange(1, 4), np.arange(1, 4) ** 2, 'o-')
            plt.xlabel('side')
            fig, ax = plt.gcf(), plt.gca()
            plt.show()""",
        wrong="fig, ax = plt.subplots()\nax.plot([1, 4, 9])\nax.set_xlabel('side')",
        visible="assert isinstance(fig, plt.Figure) and fig.axes == [ax] and ax.get_xlabel() == 'side'",
        hidden="np.testing.assert_array_equal(ax.lines[0].get_xydata(), [[1, 1], [2, 4], [3, 9]])",
    ),
    Way(
        "the-current-figure",
        solution="""
            def draw_votes(votes):
                plt.bar(list(votes), list(votes.values()))
                plt.show()""",
        right="def draw_votes(votes): pd.Series(votes).plot.bar()",
        wrong="""
            def draw_votes(votes):
                plt.barh(list(votes), list(votes.values()))
                plt.show()""",
        hidden="""
            from unittest.mock import patch
            plt.close('all')
            with patch('matplotlib.pyplot.show'): draw_votes({'yes': 7, 'no': 2})
            assert [bar.get_height() for bar in plt.gca().patches] == [7, 2]
            assert [label.get_text() for label in plt.gca().get_xticklabels()] == ['yes', 'no']
            plt.close()""",
    ),
    Way(
        "axes-passed-in",
        solution="def draw_growth(axes, sizes): axes.semilogy(sizes)",
        right="""
            def draw_growth(axes, sizes):
                axes.plot(range(len(sizes)), sizes)
                axes.set(yscale='log')""",
        wrong="def draw_growth(axes, sizes): axes.plot(np.log(sizes))",
        visible="""
            figure, (left, right) = plt.subplots(1, 2, figsize=(2, 1))
            draw_growth(right, [1, 10, 100])
            assert not left.has_data() and right.get_yscale() == 'log'""",
    ),
    Way(
        "a-file-that-an-answer-saves",
        solution="rain.to_csv('rain_clean.csv', index=False)",
        right="with open('rain_clean.csv', 'w') as out: out.write(rain.to_csv(index=False))",
        wrong="rain.to_csv('clean_rain.csv', index=False)",
        visible="import os\nassert os.path.isfile('rain_clean.csv')",
        hidden="assert pd.read_csv('rain_clean.csv').shape == (4, 3)",
    ),
    Way(
        "a-file-that-the-test-writes",
        solution="""
            def word_count(path):
                with open(path) as file: return len(file.read().split())""",
        right="""
            from pathlib import Path
            def word_count(path): return sum(len(line.split()) for line in Path(path).read_text().splitlines())""",
        wrong="""
            def word_count(path):
                with open(path) as file: return len(file.read().split(' '))""",
        hidden=r"""
            import os
            with open('poem.txt', 'w') as poem: poem.write('one two\nthree four\n')
            try: assert word_count('poem.txt') == 4
            finally: os.remove('poem.txt')""",
    ),
    Way(
        "a-temporary-folder",
        given="import json",
        solution="def save_settings(settings, path): path.write_text(json.dumps(settings))",
        right="""
            def save_settings(settings, path):
                with open(path, 'w') as file: json.dump(settings, file, indent=2)""",
        wrong="def save_settings(settings, path): path.write_text(str(settings))",
        hidden="""
            import pathlib, tempfile
            with tempfile.TemporaryDirectory() as folder:
                target = pathlib.Path(folder) / 'settings.json'
                save_settings({'dark': True}, target)
                assert json.loads(target.read_text()) == {'dark': True}""",
    ),
    Way(
        "a-missing-file",
        solution="""
            def lines_of(path):
                try:
                    with open(path) as file: return file.readlines()
                except FileNotFoundError:
                    return []""",
        right="""
            from pathlib import Path
            def lines_of(path): return Path(path).read_text().splitlines(True) if Path(path).exists() else []""",
        wrong="""
            def lines_of(path):
                with open(path) as file: return file.readlines()""",
        visible="assert len(lines_of('data/rain.csv')) == 5",
        hidden="assert lines_of('no_such_file.txt') == []",
    ),
    Way(
        "a-helper-module",
        given="import trip_tools",
        solution="def plan(miles): return trip_tools.Trip(miles * trip_tools.KM_PER_MILE)",
        right="from trip_tools import KM_PER_MILE, Trip\ndef plan(miles): return Trip(km=KM_PER_MILE * miles)",
        wrong="def plan(miles): return trip_tools.Trip(miles / trip_tools.KM_PER_MILE)",
        visible="from trip_tools import check_trip\ncheck_trip(plan(10), km=16)",
    ),
    Way(
        "scikit-learn-model",
        given="""
            from sklearn.datasets import make_blobs
            from sklearn.linear_model import LogisticRegression
            X, y = make_blobs(60, centers=2, random_state=1)""",
        solution="model = LogisticRegression().fit(X[:40], y[:40])",
        right="model = LogisticRegression(max_iter=500)\nmodel.fit(X[:-20], y[:-20])",
        wrong="model = LogisticRegression().fit(X, y)",
        visible="""
            from sklearn.utils.validation import check_is_fitted
            check_is_fitted(model)
            assert isinstance(model, LogisticRegression) and model.score(X[40:], y[40:]) > 0.9""",
        hidden="np.testing.assert_allclose(model.coef_, LogisticRegression().fit(X[:40], y[:40]).coef_, rtol=1e-3)",
    ),
    Way(
        "scikit-learn-calls-the-answer",
        given="from sklearn.base import BaseEstimator, ClassifierMixin",
        solution="""
            class Commonest(ClassifierMixin, BaseEstimator):
                def fit(self, X, y):
                    self.classes_, self.label_ = np.unique(y), np.bincount(y).argmax()
                    return self
                def predict(self, X): return np.full(len(X), self.label_)""",
        right="""
            class Commonest(ClassifierMixin, BaseEstimator):
                def fit(self, X, y):
                    self.classes_ = pd.Series(y).value_counts().index.to_numpy()
                    return self
                def predict(self, X): return self.classes_[:1].repeat(len(X))""",
        wrong="""
            class Commonest(ClassifierMixin, BaseEstimator):
                def fit(self, X, y):
                    self.classes_ = np.unique(y)
                    return self
                def predict(self, X): return np.full(len(X), self.classes_[0])""",
        hidden="""
            from sklearn.model_selection import cross_val_score
            assert np.allclose(cross_val_score(Commonest(), X[:12], np.array([0, 1, 1, 1] * 3), cv=3), 0.75)""",
    ),
]

# To fill in an AUTOTEST, nbgrader runs the whole notebook inside source/, so no cell here may write a file or raise,
# even with the tag raises-exception.
KERNEL = [
    Way(
        "autotest",
        solution="def letters(word): return sorted(set(word))",
        right="def letters(word): return list(dict.fromkeys(sorted(word)))",
        wrong="def letters(word): return sorted(word)",
        visible="### AUTOTEST letters('cat'); len(letters('dog'))",
        hidden="### AUTOTEST letters('banana')",
    ),
    Way(
        "hashed-autotest",
        solution="chance_of_a_six = 1 - (5 / 6) ** 4",
        right="chance_of_a_six = sum((5 / 6) ** misses / 6 for misses in range(4))",
        wrong="chance_of_a_six = 4 / 6",
        visible="### HASHED AUTOTEST chance_of_a_six",
    ),
    Way(
        "capture-output",
        given="from IPython.display import Markdown, display",
        solution="def heading(text): display(Markdown('# ' + text))",
        right="def heading(text): display({'text/markdown': f'# {text}'}, raw=True)",
        wrong="def heading(text): print('# ' + text)",
        hidden="""
            from IPython.utils.capture import capture_output
            with capture_output() as captured: heading('Results')
            assert not captured.stdout and captured.outputs[0].data['text/markdown'] == '# Results'""",
    ),
    Way(
        "what-an-answer-cell-printed",
        solution="%%capture table\nfor n in range(1, 4): print(n * 7)",
        right="%%capture table\nprint(7, 14, 21, sep='\\n')",
        wrong="%%capture table\nfor n in range(3): print(n * 7)",
        hidden="assert table.stdout.split() == ['7', '14', '21']",
    ),
    Way(
        "line-magics",
        solution="def triangle(n): return n * (n + 1) // 2",
        right="def triangle(n): return sum(range(n + 1))",
        wrong="def triangle(n): return sum(range(n))",
        visible="timing = %timeit -o -q -n 1 -r 2 triangle(100)\nassert timing.best < 5",
        hidden="%time answer = triangle(100)\nassert answer == 5050",
    ),
    Way(
        "cell-magic",
        solution="def distinct(xs): return list(dict.fromkeys(xs))",
        right="def distinct(xs): return sorted(set(xs), key=xs.index)",
        wrong="def distinct(xs): return sorted(set(xs))",
        visible="%%time\nassert distinct([1, 1, 2]) == [1, 2]",
        hidden="assert distinct([3, 1, 3]) == [3, 1]",
    ),
    Way(
        "thread-pool",
        solution="def digit_sum(n): return sum(map(int, str(n)))",
        right="def digit_sum(n): return n and n % 10 + digit_sum(n // 10)",
        wrong="def digit_sum(n): return n % 10 + n // 10",
        hidden="""
            from multiprocessing.dummy import Pool
            with Pool(3) as pool:
                assert pool.map(digit_sum, [7, 42, 999, 1001]) == [7, 6, 27, 2]""",
    ),
    Way(
        "threads",
        given="import threading",
        solution="def start(job): threading.Thread(target=job).start()",
        right="def start(job): threading.Timer(0, job).start()",
        wrong="def start(job): threading.Thread(target=job()).start()",
        hidden="""
            import queue
            ran_in = queue.Queue()
            start(lambda: ran_in.put(threading.get_ident()))
            assert ran_in.get(timeout=10) != threading.get_ident()""",
    ),
    Way(
        "top-level-await",
        given="import asyncio",
        solution="async def run_all(jobs): return await asyncio.gather(*(job() for job in jobs))",
        right="""
            async def run_all(jobs):
                tasks = [asyncio.create_task(job()) for job in jobs]
                return [await task for task in tasks]""",
        wrong="async def run_all(jobs): return [await job() for job in jobs]",
        hidden="""
            events = []
            async def job():
                events.append('start')
                await asyncio.sleep(0)
                events.append('end')
                return 1
            assert await run_all([job, job]) == [1, 1]
            assert events == ['start', 'start', 'end', 'end']""",
    ),
    Way(
        "sqlite-query",
        given="""
            import sqlite3
            db = sqlite3.connect(':memory:')
            db.executescript("CREATE TABLE loan (who, days); INSERT INTO loan VALUES ('Al', 2), ('Al', 5), ('Di', 4)")
            db.commit()""",
        solution="query = 'SELECT who, SUM(days) FROM loan GROUP BY who'",
        right="query = 'select distinct who, sum(days) over (partition by who) from loan'",
        wrong="query = 'SELECT who, COUNT(days) FROM loan GROUP BY who'",
        hidden="assert sorted(db.execute(query)) == [('Al', 7), ('Di', 4)]",
    ),
    Way(
        "sqlite-connection-passed-in",
        solution="def lend(db, who): db.execute('INSERT INTO loan VALUES (?, 0)', [who])",
        right="def lend(db, who): db.cursor().execute('insert into loan values (:who, 0)', {'who': who})",
        wrong="def lend(db, who): db.execute(f\"INSERT INTO loan VALUES ('{who}', 0)\")",
        hidden="""
            lend(db, "O'Neil")
            assert db.execute('SELECT who FROM loan WHERE days = 0').fetchall() == [("O'Neil",)]""",
    ),
    Way(
        "signal-alarm",
        solution="""
            def fib(n):
                a, b = 0, 1
                for step in range(n): a, b = b, a + b
                return a""",
        right="from functools import cache\n@cache\ndef fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)",
        wrong="def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)",
        visible="assert fib(10) == 55",
        hidden="""
            import signal
            def too_slow(number, frame): raise TimeoutError('fib(40) took over a second.')
            handler = signal.signal(signal.SIGALRM, too_slow)
            signal.alarm(1)
            try:
                assert fib(40) == 102334155
            finally:
                signal.alarm(0)
                signal.signal(signal.SIGALRM, handler)""",
    ),
    Way(
        "tracemalloc",
        solution="def sum_of_squares(n): return sum(i * i for i in range(n))",
        right="def sum_of_squares(n): return (n - 1) * n * (2 * n - 1) // 6",
        wrong="def sum_of_squares(n): return sum([i * i for i in range(n)])",
        hidden="""
            import tracemalloc
            tracemalloc.start()
            try:
                assert sum_of_squares(100_000) == 333328333350000
                peak = tracemalloc.get_traced_memory()[1]
            finally:
                tracemalloc.stop()
            assert peak < 1_000_000, 'Do not build a list.'""",
    ),
    Way(
        "a-low-recursion-limit",
        solution="""
            def depth(nest):
                levels = 0
                while nest: nest, levels = nest[0], levels + 1
                return levels""",
        right="""
            def depth(nest):
                path = [nest]
                while path[-1]: path.append(path[-1][0])
                return len(path) - 1""",
        wrong="def depth(nest): return 1 + depth(nest[0]) if nest else 0",
        hidden="""
            import sys
            nest, limit = [], sys.getrecursionlimit()
            for level in range(400): nest = [nest]
            sys.setrecursionlimit(200)
            try: assert depth(nest) == 400
            finally: sys.setrecursionlimit(limit)""",
    ),
    Way(
        "a-high-recursion-limit",
        solution="def length(chain): return 0 if chain is None else 1 + length(chain[1])",
        right="def length(chain, so_far=0): return length(chain[1], so_far + 1) if chain else so_far",
        wrong="def length(chain): return 0 if chain[1] is None else 1 + length(chain[1])",
        hidden="""
            import sys
            chain, limit = None, sys.getrecursionlimit()
            for link in range(4000): chain = (link, chain)
            sys.setrecursionlimit(5000)
            try: assert length(chain) == 4000
            finally: sys.setrecursionlimit(limit)""",
    ),
]

NOTEBOOKS = {"mocks": MOCKS_AND_SOURCE, "objects": OBJECTS, "data": DATA, "kernel": KERNEL}

# The files that come with the assignment.
FILES = {
    "data/rain.csv": """
        day,town,mm
        2021-03-01,Aston,0.5
        2021-03-02,Brill,12.5
        2021-03-03,Aston,3.0
        2021-03-04,Brill,4.5""",
    "trip_tools.py": """
        KM_PER_MILE = 1.609

        class Trip:
            def __init__(self, km): self.km = km

        def check_trip(trip, km):
            assert isinstance(trip, Trip) and round(trip.km) == km""",
    "autotests.yml": """
        python3:
          setup: import hashlib
          dispatch: type({{snippet}}).__name__
          normalize: ascii({{snippet}})
          hash: hashlib.sha256(('{{salt}}' + {{snippet}}).encode()).hexdigest()[:12]
          check: assert {{snippet}} == '''{{value}}''', "{{message}}"
          success: print('As expected.')
          templates:
            default:
              - test: "{{snippet}}"
                fail: "{{snippet}} has another value"
            float:
              - test: round({{snippet}}, 4)
                fail: "{{snippet}} is off in the first four decimals"
        """,
}
