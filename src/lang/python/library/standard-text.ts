/** `enum` */
export const ENUM = String.raw`
class auto: pass

class EnumMeta(type):
    def __call__(cls, value):
        for member in cls:
            if member is value or member._value_ == value: return member
        found = cls._missing_(value)
        if found is None: raise ValueError(f'{value!r} is not a valid {cls.__name__}')
        return found
    def __iter__(cls): return iter([member for name, member in cls.__members__.items() if member._name_ == name])
    def __len__(cls): return len(list(iter(cls)))
    def __getitem__(cls, name): return cls.__members__[name]

EnumType = EnumMeta

class Enum(metaclass=EnumMeta):
    __singleton__ = __complete__ = True
    def __init_subclass__(cls):
        cls.__members__ = members = {}
        last, values, is_mixed = 0, (), issubclass(cls, (int, str))
        for name, value in _entries(vars(cls)):
            if _find(name, '_') == 0 or _is_method(value): continue
            if isinstance(value, auto): value = cls._after(name, last)
            if value in values: member = members.values()[values.index(value)]
            else:
                member = _new_instance(cls)
                member._name_ = name
                member._value_ = value
            if is_mixed: member.__value__ = value
            last, values = value, values + (value,)
            members[name] = member
            setattr(cls, name, member)
    @staticmethod
    def _after(name, last): return last + 1
    @classmethod
    def _missing_(cls, value): return None
    name = property(lambda self: self._name_)
    value = property(lambda self: self._value_)
    def __str__(self): return f'{type(self).__name__}.{self._name_}'
    def __repr__(self): return f'<{type(self).__name__}.{self._name_}: {self._value_!r}>'

class IntEnum(int, Enum):
    def __str__(self): return str(self._value_)

class StrEnum(str, Enum):
    _after = staticmethod(lambda name, last: name.lower())
    def __str__(self): return self._value_

class IntFlag(IntEnum):
    _after = staticmethod(lambda name, last: 1 << last.bit_length())

Flag = IntFlag

def unique(cls): return cls
`;

/** `dataclasses` */
export const DATACLASSES = String.raw`
class _Missing: pass
MISSING = _Missing()
class KW_ONLY: pass
class FrozenInstanceError(AttributeError): pass

class Field:
    def __init__(self, *, default=MISSING, default_factory=None, init=True, repr=True, compare=True, **rest):
        self.default, self.default_factory, self.init, self.repr, self.compare = default, default_factory, init, repr, compare

field = Field

def fields(value): return tuple(value.__dataclass_fields__.values())
def is_dataclass(value): return hasattr(value, '__dataclass_fields__')
def _plain_copy(value, convert):
    if _is_unknown(value): return value
    if is_dataclass(value) and not isinstance(value, type): return convert(value)
    if type(value) in (list, tuple): return type(value)([_plain_copy(item, convert) for item in value])
    return {key: _plain_copy(item, convert) for key, item in value.items()} if isinstance(value, dict) else value
def asdict(value): return {f.name: _plain_copy(getattr(value, f.name), asdict) for f in fields(value)}
def astuple(value): return tuple([_plain_copy(getattr(value, f.name), astuple) for f in fields(value)])
def replace(value, /, **changes): return type(value)(**{f.name: getattr(value, f.name) for f in fields(value) if f.init} | changes)

def _initialise(self, /, *args, **named):
    name, own = type(self).__name__, fields(self)
    takers = [f.name for f in own if f.init]
    if len(args) > len(takers): raise TypeError(f'{name} takes {len(takers)} arguments, and got {len(args)}')
    for i in range(len(args)): named[takers[i]] = args[i]
    for f in own:
        if f.name in named: _store_attribute(self, f.name, named.pop(f.name))
        elif f.default_factory is not None: _store_attribute(self, f.name, f.default_factory())
        elif f.default is not MISSING: _store_attribute(self, f.name, f.default)
        elif f.init: raise TypeError(f'{name} needs its argument {f.name}')
    if named: raise TypeError(f'{name} has no field {list(named)[0]}. It has {", ".join(takers)}')
    if hasattr(self, '__post_init__'): self.__post_init__()

def _represent(self): return f'{type(self).__name__}({", ".join(f"{f.name}={getattr(self, f.name)!r}" for f in fields(self) if f.repr)})'
def _equal(self, other): return type(self) is type(other) and all(getattr(self, f.name) == getattr(other, f.name) for f in fields(self) if f.compare)

def _refuse(self, name, value):
    if name in self.__dataclass_fields__: raise FrozenInstanceError(f'the field {name} of a frozen dataclass cannot be assigned')
    _store_attribute(self, name, value)

def dataclass(cls=None, /, **options):
    if cls is None: return lambda cls: dataclass(cls, **options)
    own, table = vars(cls), dict(getattr(cls, '__dataclass_fields__', {}))
    for name in _annotated_names(cls):
        if name == '_': continue
        given = getattr(cls, name, MISSING)
        table[name] = given if not _is_unknown(given) and isinstance(given, Field) else Field(default=given)
        table[name].name = name
        if table[name] is given and given.default is not MISSING: setattr(cls, name, given.default)
    cls.__dataclass_fields__ = table
    for option, name, method in (('init', '__init__', _initialise), ('repr', '__repr__', _represent), ('eq', '__eq__', _equal)):
        if options.get(option, True) and name not in own: setattr(cls, name, method)
    if options.get('frozen'): cls.__frozen__, cls.__setattr__ = True, _refuse
    if options.get('order'): cls.__lt__, cls.__le__ = lambda a, b: astuple(a) < astuple(b), lambda a, b: astuple(a) <= astuple(b)
    return cls
`;

/** `typing`. Whatever only annotates is one class, which any subscript gives back. */
export const TYPING = String.raw`
TYPE_CHECKING = False
class Any: pass
class Generic: pass
class Protocol: pass
Tuple, List, Dict, Set, Type = tuple, list, dict, set, type

class _Alias:
    def __init__(self, types): self.types = types
    def __getitem__(self, types): return types if isinstance(types, tuple) else (types, *self.types)
    def __or__(self, other): return Any

Union, Optional, Literal = _Alias(()), _Alias((None,)), _Alias(())

def cast(type, value): return value
def overload(f): return f
def TypeVar(*args, **named): return Any
def NewType(name, type): return lambda value: value
def deprecated(message, **how): return overload
def get_args(alias): return alias
final = override = runtime_checkable = overload

class NamedTuple(tuple):
    def __init_subclass__(cls):
        if '_fields' not in vars(cls) and _annotated_names(cls): cls._fields = _annotated_names(cls)
    def __new__(cls, /, *args, **named):
        if len(args) > len(cls._fields): raise TypeError(f'{cls.__name__} takes {len(cls._fields)} arguments, and got {len(args)}')
        made = _new_instance(cls)
        named.update(zip(cls._fields, args))
        for name in cls._fields:
            if name not in named and not hasattr(cls, name): raise TypeError(f'{cls.__name__} needs its argument {name}')
            setattr(made, name, named[name] if name in named else getattr(cls, name))
        made.__value__ = tuple([getattr(made, name) for name in cls._fields])
        return made
    def _asdict(self): return dict(zip(self._fields, self))
    def _replace(self, /, **changes): return type(self)(**self._asdict() | changes)
    def __repr__(self): return f'{type(self).__name__}({", ".join(f"{k}={v!r}" for k, v in self._asdict().items())})'

def __getattr__(name): return Any
`;

/** `collections` */
export const COLLECTIONS = String.raw`
from typing import NamedTuple as _NamedTuple

OrderedDict = dict

def namedtuple(name, fields, defaults=()):
    names = tuple(fields.replace(',', ' ').split() if isinstance(fields, str) else fields)
    return type(name, (_NamedTuple,), {'_fields': names, **dict(zip(names[::-1], tuple(defaults or ())[::-1]))})

class defaultdict:
    def __init__(self, make): self.make, self.__value__ = make, {}
    def __getitem__(self, key):
        if key not in self.__value__: self.__value__[key] = self.make()
        return self.__value__[key]
    def __setitem__(self, key, value): self.__value__[key] = value
    def __getattr__(self, name): return getattr(self.__value__, name)
`;

/** `functools` */
export const FUNCTOOLS = String.raw`
class partial:
    def __init__(self, func, /, *args, **keywords): self.func, self.args, self.keywords = func, args, keywords
    def __call__(self, /, *args, **keywords): return self.func(*self.args, *args, **self.keywords | keywords)

def reduce(f, items, *start):
    total, *rest = *start, *items
    for item in rest: total = f(total, item)
    return total

def cache(f):
    results = {}
    def cached(*args, **named):
        key = repr((args, named)) if any(isinstance(arg, (list, dict)) for arg in args) else (args, tuple(named.items()))
        if key not in results: results[key] = f(*args, **named)
        return results[key]
    cached.__name__ = f.__name__
    return cached

def lru_cache(maxsize=128, typed=False): return cache(maxsize) if callable(maxsize) else cache
def total_ordering(cls):
    own = vars(cls)
    if '__lt__' in own: less = lambda a, b: a < b
    elif '__le__' in own: less = lambda a, b: a <= b and a != b
    elif '__gt__' in own: less = lambda a, b: not a > b and a != b
    else: less = lambda a, b: not a >= b
    for name, holds in dict(__lt__=less, __le__=lambda a, b: less(a, b) or a == b, __gt__=lambda a, b: not less(a, b) and a != b, __ge__=lambda a, b: not less(a, b)).items():
        if name not in own: setattr(cls, name, holds)
    return cls

def cached_property(f):
    def store(self, value): _store_attribute(self, f.__name__, value)
    def first(self):
        store(self, f(self))
        return getattr(self, f.__name__)
    return property(first, store)

def wraps(model):
    def named(f):
        f.__name__, f.__wrapped__ = model.__name__, model
        return f
    return named
`;

/** `itertools` */
export const ITERTOOLS = String.raw`
def product(*lists, repeat=1):
    rows = [()]
    for items in [tuple(items) for items in lists] * repeat: rows = [(*row, item) for row in rows for item in items]
    return iter(rows)

def chain(*lists): return (item for items in lists for item in items)
chain.from_iterable = lambda lists: chain(*lists)

def count(start=0, step=1):
    while True:
        yield start
        start += step

def repeat(value, times=None): return (value for _ in (count() if times is None else range(times)))
def islice(items, *bounds):
    part = slice(*bounds)
    return iter((list(items) if part.stop is None else [item for _, item in zip(range(part.stop), items)])[part])

def accumulate(items, func=lambda a, b: a + b, *, initial=None):
    totals = [] if initial is None else [initial]
    for item in items: totals.append(func(totals[-1], item) if totals else item)
    return iter(totals)

def permutations(items, r=None):
    items = tuple(items)
    places = product(range(len(items)), repeat=len(items) if r is None else r)
    return (tuple(items[i] for i in row) for row in places if len(set(row)) == len(row))

def combinations(items, r):
    items = tuple(items)
    return (tuple(items[i] for i in row) for row in permutations(range(len(items)), r) if list(row) == sorted(row))
`;

/** `operator` */
export const OPERATOR = String.raw`
add, sub, mul, truediv = lambda a, b: a + b, lambda a, b: a - b, lambda a, b: a * b, lambda a, b: a / b
floordiv, mod, pow, neg = lambda a, b: a // b, lambda a, b: a % b, lambda a, b: a ** b, lambda a: -a
and_, or_, xor, not_ = lambda a, b: a & b, lambda a, b: a | b, lambda a, b: a ^ b, lambda a: not a
lshift, rshift, getitem, index = lambda a, b: a << b, lambda a, b: a >> b, lambda a, b: a[b], int
eq, ne, lt, le = lambda a, b: a == b, lambda a, b: a != b, lambda a, b: a < b, lambda a, b: a <= b
gt, ge = lambda a, b: a > b, lambda a, b: a >= b
def itemgetter(key): return lambda value: value[key]
def attrgetter(name): return lambda value: getattr(value, name)
`;

/** `math` */
export const MATH = String.raw`
pi, e, tau, inf, nan = 3.141592653589793, 2.718281828459045, 6.283185307179586, float('inf'), float('nan')

def _of(name):
    def f(*args):
        result = _real(name, *args)
        if result != result and args[0] == args[0]: raise ValueError('math domain error')
        return result
    return f

sqrt, cbrt, exp, exp2, expm1, log1p, log2, log10, pow, fabs, fmod, copysign, erf, erfc = map(_of, 'sqrt cbrt exp exp2 expm1 log1p log2 log10 pow abs fmod copysign erf erfc'.split())
sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh = map(_of, 'sin cos tan asin acos atan atan2 sinh cosh tanh'.split())
def log(x, base=None): return _real('log', x) if base is None else _real('log', x) / _real('log', base)
def floor(x): return int(_real('floor', x))
def ceil(x): return int(_real('ceil', x))
def trunc(x): return int(x)
def isqrt(n): return int(sqrt(n))
def isnan(x): return x != x
def isinf(x): return abs(x) == inf
def isfinite(x): return abs(x) < inf
def isclose(a, b, *, rel_tol=1e-9, abs_tol=0.0): return a == b or abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol) and isfinite(a - b)
def gcd(*values): return abs(_cute.gcd(0, *values))
def lcm(*values): return abs(_cute.lcm(1, *values))
def factorial(n): return prod(range(1, n + 1))
def comb(n, k): return prod(range(n - k + 1, n + 1)) // factorial(k)

def prod(items, start=1):
    for item in items: start = start * item
    return start
`;
