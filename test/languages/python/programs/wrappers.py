import functools


@functools.lru_cache(maxsize=None)
def f(x):
    print('run')
    return x


f(1)
f(1)
f.cache_clear()
f(1)
print(f.__wrapped__(2))


import functools


@functools.lru_cache(maxsize=1)
def f(x):
    print('run', x)
    return x


f(1)
f(2)
f(1)


import functools


@functools.singledispatch
def f(x):
    return 'any'


@f.register(int)
def _(x):
    return 'int'


@f.register
def _(x: tuple):
    return 'tuple'


print(f(1), f('a'), f((1,)))


import functools


class A:
    def g(self, a, b):
        return a - b

    h = functools.partialmethod(g, 5)


print(A().h(2), sorted([3, 1, 2], key=functools.cmp_to_key(lambda a, b: b - a)))


import functools


def f():
    "doc"


@functools.wraps(f)
def g():
    pass


print(g.__name__, g.__doc__, g.__qualname__)


from contextlib import contextmanager, ExitStack, suppress


@contextmanager
def c(n):
    print('in', n)
    try:
        yield n
    finally:
        print('out', n)


with c(1) as a, c(2):
    print(a)
with suppress(KeyError):
    {}['a']
with ExitStack() as s:
    s.enter_context(c(3))
    s.callback(print, 'cb')


class A:
    def __add__(s, o):
        return 'A'


class B(A):
    def __radd__(s, o):
        return 'B'


print(A() + B())


class A:
    def __init_subclass__(cls, /, key=None, **kw):
        super().__init_subclass__(**kw)
        A.reg[key] = cls

    reg = {}


class B(A, key='b'):
    pass


print(A.reg['b'].__name__, [c.__name__ for c in A.__subclasses__()])


import types


class A:
    pass


a = A()
a.f = types.MethodType(lambda s, x: x + 1, a)
print(a.f(1))
print(types.SimpleNamespace(a=1) == types.SimpleNamespace(a=1))


class M(type):
    def __getitem__(cls, k):
        return k * 2

    def __getattr__(cls, k):
        return k

    @property
    def w(cls):
        return 8

    def __repr__(cls):
        return 'meta'


class A(metaclass=M):
    pass


print(A[2], A.zz, A.w, A)


class A:
    def __len__(s):
        return 0


class B:
    def __index__(s):
        return 1

    def __contains__(s, x):
        return 1

    def __call__(s):
        return 2

    def __neg__(s):
        return 3

    def __matmul__(s, o):
        return 4


print(bool(A()), [5, 6][B()], 3 in B(), B()(), -B(), B() @ 1, range(9)[B() :], hex(B()))


from collections.abc import Sequence, Mapping, Hashable, Sized

print(isinstance((1,), Sequence), isinstance([], Hashable), isinstance([], Sized))


import math

try:
    print(math.sqrt(-1))
except ValueError:
    print('domain')
try:
    print(math.log2(0))
except ValueError:
    print('domain')
