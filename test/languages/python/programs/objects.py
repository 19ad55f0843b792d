import contextlib, enum, functools, inspect
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, make_dataclass
from typing import Protocol, runtime_checkable

class A:
    def __init__(self):
        self.__x = 1
    def x(self):
        return self.__x
class B(A):
    "Doc."
    def __init__(self):
        super().__init__()
        self.__x = 2
b = B()
print(b.x(), vars(b), '__init__' in B.__dict__, 'x' in B.__dict__, B.__doc__, B.__bases__[0].__name__, A.x.__qualname__)
view = b.__dict__
view['y'] = 3
b.z = 4
view.update(w=5)
del view['_A__x']
print(b.y, b.w, view['z'], hasattr(b, '_A__x'))

print(b.__class__.__name__, hasattr(b, 'patched'))
A.patched = lambda self: 'base'
print(b.patched())
B.patched = lambda self: 'own'
print(b.patched())
del B.patched
b.__class__ = A
print(b.patched(), type(b).__name__)

class Positive:
    def __set_name__(self, owner, name):
        self.name = name
    def __get__(self, obj, owner=None):
        return self if obj is None else obj.__dict__[self.name] * 10
    def __set__(self, obj, value):
        obj.__dict__[self.name] = abs(value)
class Tile:
    m = Positive()
    @functools.cached_property
    def area(self):
        print('once')
        return self.m * 2
    @property
    def broken(self):
        return self.missing
t = Tile()
t.m = -3
print(t.m, t.area, t.area, getattr(t, 'broken', 'default'))

registry = []
class Meta(type):
    def __new__(mcs, name, bases, members, **named):
        members['tag'] = name.lower()
        return super().__new__(mcs, name, bases, members, **named)
    def __init__(cls, *args, **named):
        registry.append(cls.__name__)
    def __call__(cls, *args):
        return ('made', super().__call__(*args).n)
class Op(metaclass=Meta):
    def __init_subclass__(cls, arch=80, **named):
        super().__init_subclass__(**named)
        cls.arch = arch
    def __init__(self, n):
        self.n = n
class Mma(Op, arch=90):
    def __init__(self, n):
        super().__init__(n + 1)
print(registry, Mma.tag, Mma.arch, Mma(1))

class Key:
    def __init__(self, n):
        self.n = n
    def __hash__(self):
        return self.n % 2
    def __eq__(self, other):
        return self.n == other.n
    def __index__(self):
        return self.n
print(len({Key(1), Key(1), Key(3)}), {Key(2): 'a'}[Key(2)], 'abc'[Key(1)], {1: 'a', True: 'b', 1.0: 'c'})

@dataclass(frozen=True)
class Shape:
    m: int
    n: int = field(default=2, compare=False)
    k: int = field(default=3, kw_only=True)
print(len({Shape(1), Shape(1, 5), Shape(2)}), Shape(1, k=4), [f.type.__name__ for f in fields(Shape)])
print(make_dataclass('P', [('a', int), ('b', int, 7)])(1))

class Cache(dict):
    def __missing__(self, key):
        return key * 2
    def total(self):
        return sum(self.values())
c = Cache(a=1)
c['b'] = 2
print(c, c['zz'], c.get('zz'), c.total(), len(c), 'a' in c, dict(**c), c.keys(), isinstance(c, dict))
class Stack(list):
    def top(self):
        return self[-1]
s = Stack([1, 2])
s.append(3)
print(s.top(), s, len(s), s.pop(), list(s))
groups = defaultdict(list)
groups[1].append(2)
queue = deque([1, 2])
print(dict(groups), Counter('aab').most_common(), queue.popleft(), queue)

@runtime_checkable
class Scheduler(Protocol):
    def advance(self): ...
class Static:
    def advance(self): ...
print(isinstance(Static(), Scheduler), isinstance(t, Scheduler), isinstance((1,), Sequence), isinstance(1, Sequence), isinstance(len, Callable))

@contextlib.contextmanager
def guarded():
    try:
        yield 1
    except ZeroDivisionError:
        print('handled')
    finally:
        print('left')
with guarded() as one:
    print(one // 0)
with contextlib.suppress(KeyError):
    {}['a']
try:
    try:
        {}['k']
    except KeyError as error:
        print(error, error.args)
        raise ValueError('bad') from error
except ValueError as error:
    print(repr(error.__cause__))

class Mode(enum.IntEnum):
    A = 1
    B = enum.auto()
print(Mode(2).name, Mode.B + 1, {Mode.A: 1}[1], list(inspect.signature(Tile().__class__.broken.fget).parameters))
