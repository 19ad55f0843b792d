add, sub, mul, truediv = lambda a, b: a + b, lambda a, b: a - b, lambda a, b: a * b, lambda a, b: a / b
floordiv, mod, pow, neg = lambda a, b: a // b, lambda a, b: a % b, lambda a, b: a**b, lambda a: -a
and_, or_, xor, not_ = lambda a, b: a & b, lambda a, b: a | b, lambda a, b: a ^ b, lambda a: not a
lshift, rshift, getitem, index = lambda a, b: a << b, lambda a, b: a >> b, lambda a, b: a[b], int
eq, ne, lt, le = lambda a, b: a == b, lambda a, b: a != b, lambda a, b: a < b, lambda a, b: a <= b
gt, ge = lambda a, b: a > b, lambda a, b: a >= b


def _getter(get):
    return lambda *keys: (
        lambda value: get(value, keys[0]) if len(keys) == 1 else tuple([get(value, key) for key in keys])
    )


def _dotted(value, path):
    for name in path.split('.'):
        value = getattr(value, name)
    return value


itemgetter, attrgetter = _getter(getitem), _getter(_dotted)
