import functools, itertools, math, operator
from functools import partial, reduce

def signature(a, /, b=2, *rest, c, d=4, **more):
    return a, b, rest, c, d, more

print(signature(1, c=3), signature(1, 5, 6, 7, c=3, e=9), signature(*[1, 2], **{"c": 0}))

def counter():
    n = 0
    def step(by=1):
        nonlocal n
        n += by
        return n
    return step

tick = counter()
print(tick(), tick(5), tick.__name__)

total = 0
def bump():
    global total
    total += 2
bump(); bump()
print(total)

def twice(f):
    @functools.wraps(f)
    def wrapper(*args, **kwargs):
        return f(f(*args, **kwargs))
    return wrapper

@twice
def square(x): return x * x
print(square(3), square.__name__)

@functools.lru_cache(maxsize=None)
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
print(fib(40), partial(pow, 2)(10), reduce(operator.mul, range(1, 6), 1))

def evens(limit):
    for i in range(limit):
        if i % 2: continue
        yield i
    yield from (-1, -2)

print(list(evens(7)), sum(x * x for x in range(4)), next(x for x in itertools.count(5) if x % 4 == 0))
first, *middle, (last, _) = 1, 2, 3, (4, 5)
shape = (*divmod(17, 5), *[1], *math.prod([2, 3]).bit_length() * (0,))
print(first, middle, last, shape)
print([(i, j) for i in range(3) for j in range(i) if i + j != 2], {k: v for k, v in zip("ab", (1, 2))}, {n % 2 for n in range(5)})
print(sorted(["bb", "a", "ccc"], key=len, reverse=True), min(3, 1, 2), max([(1, 2), (1, 3)]), any([]), all([]))
print(list(enumerate("xy", 1)), list(map(lambda a, b: a + b, (1, 2), (3, 4))), list(reversed(range(3))), list(itertools.product((0, 1), repeat=2)))
for i in range(3):
    if i == 5: break
else:
    print("no break")
n = 0
while (n := n + 1) < 10:
    if n == 3: break
print(n, 1 < n <= 3, n not in (1, 2), None is None, 0 or "x", 1 and [])
