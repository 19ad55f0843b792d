import itertools, math, operator

print('ab'.replace('', '.'), 'abc'.replace('', '-', 2), 'a.b.c'.rpartition('.'), 'aaa'.replace('a', 'b', 2), 'a b  c '.split(None, 1))
print('abcabc'.find('c', 3), 'abc'.count(''), 'a\r\nb\n'.splitlines(), 'ABC'.isupper(), 'x'.join(reversed('abc')), 'abc'[::-2])
print(range(10)[2:8:2], range(10)[::-1], range(0, 10, 3)[-1], 6 in range(0, 10, 3), range(3) == range(0, 3), len(range(5, 0, -2)))
print(-7 // 2, -7 % 3, 7 % -3, divmod(-7.5, 2), 2**-1, 2**64 // 3, -(2**70) >> 3, ~5, 1 << 40, pow(3, 1000, 7), True + True)
print(round(2.5), round(-0.5), round(2.675, 2), int(-2.7), 1e16, 1e-5, 0.1 + 0.2, 10**20 / 3, 2**53 + 1 > 2**53, 1 // 0.3, 0 * -1)
print(f'{255:#06x} {-5:+05d} {1234567.891:,.2f} {0.5:.0%} {"a":*^5} {3:>{2 + 2}} {12:b} {1e6:g} {True:d} {None!s:5}|', '%5.1f|%-4d|%s' % (2.25, 3, (1,)))
print(sorted(['b', 'a', 'C'], key=str.lower), sorted([(1, 'b'), (1, 'a')], reverse=True), max([1, 3, 3.0]), min('bca'), sum([[1], [2]], []))
print([1, 2] < [1, 2, 0], (1, 2) == [1, 2], [0] * -1, (1, 2, 3).index(3), list(zip('ab', range(5))), list(enumerate('ab', 1)), not [], 1 if {0} else 0)
xs = list(range(6))
xs[::2] = 'abc'
del xs[1:3]
xs.insert(-1, 9)
xs.sort(key=str, reverse=True)
print(xs, {3, 1} ^ {1}, {1} < {1, 2}, {'a': 1}.items(), {'a': 1}.keys() & {'a', 'b'}, dict(zip('ab', (1, 2))) | {'a': 0})
d = alias = {'a': 1}
d |= {'b': 2}
s = same = {1}
s |= {2}
print(alias, same, d.popitem(), d.setdefault('c', []), d)
print(math.gcd(12, 18, 8), math.lcm(4, 6), math.isqrt(17), math.ceil(-1.5), math.log2(1024), math.prod((2, 3)), (255).bit_length(), math.floor(2**60 / 3))
print(list(itertools.islice(itertools.count(2), 1, 6, 2)), list(itertools.product('ab', repeat=2))[1], operator.itemgetter(1, 0)('ab'), operator.attrgetter('real')(3))
print(list(itertools.zip_longest('ab', 'c')), list(itertools.pairwise((1, 2, 3))), int('0x1f', 16), int('1_000'), float('1e3'), bool('0'), str(1.0), repr("it's"))
print([0, 1, 2][True], ..., 'abc'.startswith('b', 1), 'a,b'.split(',', 0), 'abc'.center(6, '*'), 'é'.upper(), isinstance(True, int), type(1 / 1).__name__)
match (1, [2, 3], {'k': 4}):
    case (1, [a, b], _) if a < b:
        print('matched', a, b)
