import contextlib, copy, enum
from collections import namedtuple
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import ClassVar, NamedTuple, Optional, Tuple

class Tile:
    count = 0
    def __init__(self, m, n=8):
        self.m, self._n = m, n
        Tile.count += 1
    @property
    def n(self): return self._n
    @n.setter
    def n(self, value): self._n = max(1, value)
    @staticmethod
    def area(m, n): return m * n
    @classmethod
    def square(cls, m): return cls(m, m)
    def __mul__(self, k): return type(self)(self.m * k, self.n)
    def __eq__(self, other): return (self.m, self.n) == (other.m, other.n)
    def __getitem__(self, i): return (self.m, self.n)[i]
    def __call__(self, k): return self.m + k
    def __repr__(self): return f"{type(self).__name__}({self.m}, {self.n})"

class Padded(Tile):
    def __init__(self, m, n=8, pad=1):
        super().__init__(m, n + pad)

tile = Padded.square(4)
tile.n -= 9
m, n = tile
print(tile, tile * 2, tile == Tile(4, 1), tile != tile, tile(1), Tile.area(2, 3), Tile.count, m, n)
print(isinstance(tile, (int, Tile)), issubclass(Tile, Padded), hasattr(tile, "k"), getattr(tile, "k", 7), [tile])

@dataclass(frozen=True)
class Config:
    name: ClassVar[str] = "config"
    shape: Tuple[int, int]
    stages: Optional[int] = 3
    tags: list = field(default_factory=list)
    def __post_init__(self):
        object.__setattr__(self, "size", self.shape[0] * self.shape[1])

config = Config((4, 8))
print(config, config.size, replace(config, stages=2), config == Config(shape=(4, 8)))

class Major(enum.Enum):
    K = enum.auto()
    MN = enum.auto()
    def other(self): return Major.K if self is Major.MN else Major.MN

class Barrier(enum.IntEnum):
    LOAD = 1
    STORE = 2

print(Major.K, Major(2), Major["K"].other().name, [each.value for each in Major], Barrier.STORE + 1, "abc"[Barrier.LOAD], {Major.K: 1}[Major.K])

class Point(NamedTuple):
    x: int
    y: int = 0

Pair = namedtuple("Pair", "a b")
x, y = Point(3)
print(Point(3), x + y, Point(1, 2)[1], Pair(1, b=2)._replace(a=5), SimpleNamespace(a=1), len(Pair(1, 2)))

@contextlib.contextmanager
def section(name):
    print("open", name)
    yield len(name)
    print("close", name)

with section("ab") as size, section("c"):
    print(size)

class Refused(ValueError): pass
def check(k):
    if k % 8: raise Refused(f"{k} is not a multiple of 8")
    return k

for k in (8, 9):
    try: check(k)
    except (KeyError, ValueError) as error: print(type(error).__name__, error)
    else: print("fine")
    finally: print("done")
try: [1][3]
except IndexError: print("no item")
try: int("x")
except ValueError: print("no number")

def describe(value):
    match value:
        case 0 | 1: return "small"
        case (a, b) if a == b: return f"square {a}"
        case Major.K: return "K"
        case _: return "other"

print([describe(v) for v in (1, (2, 2), (2, 3), Major.K)], copy.deepcopy(config) == config)

@dataclass
class Tuning:
    stages: int = field(default=3)

print(Tuning.stages, Tuning(), namedtuple("Pair", "a b", defaults=None)(1, 2))
try: namedtuple("Pair", "a b")(1, 2, 3)
except TypeError: print("too many")
