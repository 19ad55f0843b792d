def product(*lists, repeat=1):
    rows = [()]
    for items in [tuple(items) for items in lists] * repeat:
        rows = [(*row, item) for row in rows for item in items]
    return iter(rows)


def chain(*lists):
    return (item for items in lists for item in items)


chain.from_iterable = lambda lists: chain(*lists)


def count(start=0, step=1):
    while True:
        yield start
        start += step


def repeat(value, times=None):
    return (value for _ in (count() if times is None else range(times)))


def islice(items, *bounds):
    part = slice(*bounds)
    return iter((list(items) if part.stop is None else [item for _, item in zip(range(part.stop), items)])[part])


def accumulate(items, func=lambda a, b: a + b, *, initial=None):
    totals = [] if initial is None else [initial]
    for item in items:
        totals.append(func(totals[-1], item) if totals else item)
    return iter(totals)


def permutations(items, r=None):
    items = tuple(items)
    places = product(range(len(items)), repeat=len(items) if r is None else r)
    return (tuple(items[i] for i in row) for row in places if len(set(row)) == len(row))


def combinations(items, r):
    items = tuple(items)
    return (tuple(items[i] for i in row) for row in permutations(range(len(items)), r) if list(row) == sorted(row))


def zip_longest(*lists, fillvalue=None):
    lists = [tuple(items) for items in lists]
    longest = max(map(len, lists), default=0)
    return zip(*[items + (fillvalue,) * (longest - len(items)) for items in lists])


def pairwise(items):
    items = tuple(items)
    return zip(items, items[1:])


def starmap(f, rows):
    return (f(*row) for row in rows)
