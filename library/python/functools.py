class partial:
    def __init__(self, func, /, *args, **keywords):
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, /, *args, **keywords):
        return self.func(*self.args, *args, **self.keywords | keywords)


def reduce(f, items, *start):
    total, *rest = *start, *items
    for item in rest:
        total = f(total, item)
    return total


def cache(f):
    results = {}

    def cached(*args, **named):
        key = (
            repr((args, named)) if any(isinstance(arg, (list, dict)) for arg in args) else (args, tuple(named.items()))
        )
        if key not in results:
            results[key] = f(*args, **named)
        return results[key]

    cached.__name__ = f.__name__
    return cached


def lru_cache(maxsize=128, typed=False):
    return cache(maxsize) if callable(maxsize) else cache


def total_ordering(cls):
    own = vars(cls)
    if '__lt__' in own:
        less = lambda a, b: a < b
    elif '__le__' in own:
        less = lambda a, b: a <= b and a != b
    elif '__gt__' in own:
        less = lambda a, b: not a > b and a != b
    else:
        less = lambda a, b: not a >= b
    for name, holds in dict(
        __lt__=less,
        __le__=lambda a, b: less(a, b) or a == b,
        __gt__=lambda a, b: not less(a, b) and a != b,
        __ge__=lambda a, b: not less(a, b),
    ).items():
        if name not in own:
            setattr(cls, name, holds)
    return cls


class cached_property:
    def __init__(self, func):
        self.func = func

    def __set_name__(self, owner, name):
        self.name = name

    def __get__(self, instance, owner=None):
        if instance is None:
            return self
        value = self.func(instance)
        _store_attribute(instance, self.name, value)
        return value


def update_wrapper(wrapper, wrapped):
    wrapper.__dict__.update(getattr(wrapped, '__dict__', {}))
    wrapper.__name__, wrapper.__wrapped__ = getattr(wrapped, '__name__', ''), wrapped
    return wrapper


def wraps(wrapped):
    return lambda wrapper: update_wrapper(wrapper, wrapped)
