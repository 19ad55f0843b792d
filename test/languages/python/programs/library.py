import dataclasses
import functools

print('%(a)d-%(b)5s' % dict(a=3, b='x'), '%.3d|%6.3d|%-6.3x|%+.2d|%06.3d' % (5, -5, 255, 7, -5))

try:
    print(list(zip('ab', (1, 2), strict=True)))
    list(zip('ab', (1,), strict=True))
except ValueError:
    print('unequal')


@dataclasses.dataclass
class Tile:
    rows: int


@dataclasses.dataclass
class Plan:
    tiles: list
    first: Tile


print(dataclasses.asdict(Plan([Tile(1)], Tile(2))), dataclasses.astuple(Plan([Tile(1)], Tile(2))))


@functools.total_ordering
class Size:
    def __init__(self, n):
        self.n = n

    def __eq__(self, other):
        return self.n == other.n

    def __le__(self, other):
        return self.n <= other.n

    @functools.cached_property
    def twice(self):
        print('worked out')
        return 2 * self.n


a, b = Size(1), Size(2)
print(a < b, a > b, a >= a, b < b, a.twice, a.twice)
print(sorted([(2, False), (1, True), (1, False)]), max([(1, 2), (1, 3)]), sorted([(1, 2), (1,)]))
