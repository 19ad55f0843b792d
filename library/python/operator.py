add, sub, mul, truediv = lambda a, b: a + b, lambda a, b: a - b, lambda a, b: a * b, lambda a, b: a / b
floordiv, mod, pow, neg = lambda a, b: a // b, lambda a, b: a % b, lambda a, b: a**b, lambda a: -a
and_, or_, xor, not_ = lambda a, b: a & b, lambda a, b: a | b, lambda a, b: a ^ b, lambda a: not a
lshift, rshift, getitem, index = lambda a, b: a << b, lambda a, b: a >> b, lambda a, b: a[b], int
eq, ne, lt, le = lambda a, b: a == b, lambda a, b: a != b, lambda a, b: a < b, lambda a, b: a <= b
gt, ge = lambda a, b: a > b, lambda a, b: a >= b


def itemgetter(key):
    return lambda value: value[key]


def attrgetter(name):
    return lambda value: getattr(value, name)
