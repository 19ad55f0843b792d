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


def partialmethod(f, /, *first, **keywords):
    return lambda self, /, *args, **named: f(self, *first, *args, **keywords | named)


def lru_cache(maxsize=128, typed=False):
    if callable(maxsize):
        return lru_cache()(maxsize)

    def decorate(f):
        results = {}

        def cached(*args, **named):
            key = (args, tuple(_entries(named)), typed and tuple(map(type, args)))
            result = results.pop(key) if key in results else f(*args, **named)
            results[key] = result
            if maxsize is not None and len(results) > maxsize:
                del results[list(results)[0]]
            return result

        cached.cache_clear = results.clear
        return update_wrapper(cached, f)

    return decorate


def cache(f):
    return lru_cache(None)(f)


def singledispatch(f):
    known = {}

    def register(kind, own=None):
        if own is None and isinstance(kind, _function):
            kind, own = list(kind.__annotations__.values())[0], kind
        if own is None:
            return lambda own: register(kind, own)
        for each in _several(kind):
            known[each] = own
        return own

    def dispatch(first, /, *args, **named):
        best = None
        for kind in known:
            if isinstance(first, kind) and (best is None or issubclass(kind, best)):
                best = kind
        return known.get(best, f)(first, *args, **named)

    dispatch.register = register
    return update_wrapper(dispatch, f)


def cmp_to_key(compare):
    class Key:
        def __init__(self, value):
            self.value = value

        def __lt__(self, other):
            return compare(self.value, other.value) < 0

    return Key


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
    for name in ('__name__', '__qualname__', '__doc__'):
        if hasattr(wrapped, name):
            setattr(wrapper, name, getattr(wrapped, name))
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped):
    return lambda wrapper: update_wrapper(wrapper, wrapped)
