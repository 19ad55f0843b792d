from enum import Enum


class T(Enum):
    A = (1, 2)
    B = (3, 4)

    def __init__(self, m, n):
        self.m, self.n = m, n


print(T.A.m, T.B.n)


from enum import Enum


class T(Enum):
    def __new__(cls, v, w):
        o = object.__new__(cls)
        o._value_ = v
        o.w = w
        return o

    A = 1, 'x'


print(T.A.value, T(1).w)


from enum import Flag, auto, IntFlag


class F(Flag):
    A = auto()
    B = auto()


print(F.A | F.B, F.A in (F.A | F.B), F.A == 1, F.A, bool(F.A & F.B))


from enum import IntFlag


class F(IntFlag):
    A = 1
    B = 2


x = F.A | F.B
print(int(x), F.A in x, x.value, isinstance(x, F))


from enum import Enum, auto


class C(Enum):
    @staticmethod
    def _generate_next_value_(name, start, count, last):
        return name.lower()

    A = auto()
    B = auto()


print(C.A.value, C.B.value)


from dataclasses import dataclass, field, InitVar, fields


@dataclass
class A:
    m: int
    k: InitVar[int] = 2

    def __post_init__(self, k):
        self.m *= k


print(A(3, 4), [f.name for f in fields(A)])


from dataclasses import dataclass


@dataclass
class A:
    m: int


try:
    print(hash(A(1)) == hash(A(1)))
except TypeError:
    print('unhashable')


from dataclasses import dataclass, field


@dataclass(order=True)
class A:
    m: int
    n: int = field(compare=False)


print(A(1, 2) < A(1, 3), A(2, 1) > A(1, 5), A(1, 2) <= A(1, 1))


from dataclasses import dataclass


@dataclass
class A:
    m: int


@dataclass
class B(A):
    n: int

    def __init__(self, m):
        super().__init__(m)
        self.n = m + 1


print(B(1))


from dataclasses import dataclass


@dataclass
class A:
    m: int

    def __setattr__(self, k, v):
        object.__setattr__(self, k, v * 2)


print(A(1).m)


from dataclasses import dataclass


@dataclass(frozen=True)
class A:
    m: int


a = A(1)
try:
    a.other = 2
    print('set')
except AttributeError:
    print('frozen')


from typing import TypedDict


class A(TypedDict):
    m: int


print(A(m=1))
