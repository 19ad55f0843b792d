# Python's own classes. Those whose names start with `_` stand for kinds of value that have no built-in name.
class object:
    pass


class _Root:
    def __new__(cls, *args, **kwargs):
        return _new_instance(cls)

    def __init__(self, *args, **kwargs):
        pass

    def __init_subclass__(cls, **kwargs):
        pass

    __setattr__ = __delattr__ = _change_attribute

    def __hash__(self):
        return _id(self)

    def __eq__(self, other):
        return True if self is other else NotImplemented


class _RootType:
    def __call__(cls, /, *args, **named):
        return _instantiate(cls, args, named)


class property:
    def __new__(cls, fget=None, fset=None, fdel=None, doc=None):
        return _descriptor('property', fget, fset, fdel)

    def getter(self, fget):
        return property(fget, self.fset, self.fdel)

    def setter(self, fset):
        return property(self.fget, fset, self.fdel)

    def deleter(self, fdel):
        return property(self.fget, self.fset, fdel)


class staticmethod:
    def __new__(cls, f):
        return _descriptor('staticmethod', f)


class classmethod:
    def __new__(cls, f):
        return _descriptor('classmethod', f)


property.fget = staticmethod.__func__ = classmethod.__func__ = property(lambda self: _descriptor_parts(self)[0])
property.fset = property(lambda self: _descriptor_parts(self)[1])
property.fdel = property(lambda self: _descriptor_parts(self)[2])
object.__class__ = property(_type_of, _set_class)
object.__dict__ = property(_vars)
_identity = property(_name_of), property(_qualified_name), property(_module_of), property(_docstring)


class type:
    def __new__(cls, value, bases=None, members=None, /, **named):
        if bases is None:
            return _type_of(value)
        return (
            _make_class(value, bases, members) if cls is type else _make_class(value, bases, members, False, cls, named)
        )

    __name__, __qualname__, __module__, __doc__ = _identity
    __mro__, __bases__ = property(_order_of), property(_bases_of)

    def mro(cls):
        return list(cls.__mro__)

    __subclasses__ = _subclasses_of


class _function:
    __name__, __qualname__, __module__, __doc__ = _identity

    __annotations__ = property(_annotations_of)

    def set_name_prefix(self, name):
        pass

    def __getitem__(self, index):
        if not _is_python(self):
            return _with_template_arguments(self, index)
        modes = list(index) if isinstance(index, (tuple, list)) else [index]
        return lambda value, mode=(): self(value, mode=modes + list(mode))


class _launcher:
    def launch(
        self,
        config=None,
        *,
        grid=(1, 1, 1),
        block=(1, 1, 1),
        cluster=None,
        smem=None,
        smem_merge_branch_allocs=False,
        **settings,
    ):
        if config is not None:
            grid, block, cluster, smem = config.grid, config.block, config.cluster, config.smem
        _launch(self, grid, block, cluster, smem, smem_merge_branch_allocs)

    __call__ = launch


class _module:
    pass


class _NoneType:
    def __new__(cls):
        return None


class _generator:
    def __iter__(self):
        return self

    __next__, send, throw = _next, _send, _throw

    def close(self):
        try:
            self.throw(GeneratorExit)
        except (GeneratorExit, StopIteration):
            pass


def _derived(cls, value):
    """An object of a subclass of a built-in class."""
    made = _new_instance(cls)
    _store_attribute(made, '__value__', value)
    return made


class int:
    def __new__(cls, value=0, base=10):
        return _int(value, base) if cls is int else _derived(cls, _int(value, base))

    numerator = real = property(lambda self: int(self))

    def bit_length(self):
        return len(format(abs(self), 'b')) if self else 0

    def bit_count(self):
        return format(self, 'b').count('1')


class bool(int):
    def __new__(cls, value=False):
        return _bool(value)


class float:
    def __new__(cls, value=0.0):
        return _float(value) if cls is float else _derived(cls, _float(value))

    def is_integer(self):
        return self % 1 == 0


class str:
    def __new__(cls, value=''):
        return _str(value) if cls is str else _derived(cls, _str(value))

    join = _join
    lower = casefold = _lower
    upper = _upper

    def _search(self, search, part, start, end):
        start, end, _ = slice(start, end).indices(len(self))
        at = search(self[start:end], part)
        return at + start if at >= 0 else -1

    def find(self, part, start=None, end=None):
        return self._search(_find, part, start, end)

    def rfind(self, part, start=None, end=None):
        return self._search(_rfind, part, start, end)

    def strip(self, chars=None):
        return _strip(self, chars, 'lr')

    def lstrip(self, chars=None):
        return _strip(self, chars, 'l')

    def rstrip(self, chars=None):
        return _strip(self, chars, 'r')

    def split(self, sep=None, maxsplit=-1):
        parts = _split(self, sep)
        if not 0 <= maxsplit < len(parts):
            return parts
        rest = ''.join(_cut(r'(\s+)', self.lstrip())[2 * maxsplit :]) if sep is None else sep.join(parts[maxsplit:])
        return parts[:maxsplit] + [rest]

    def rsplit(self, sep=None, maxsplit=-1):
        return [part[::-1] for part in self[::-1].split(sep and sep[::-1], maxsplit)][::-1]

    def splitlines(self):
        lines = list(_cut(r'\r\n|[\r\n]', self))
        return lines if lines[-1] else lines[:-1]

    def partition(self, sep):
        at = _find(self, sep)
        return (self, '', '') if at < 0 else (self[:at], sep, self[at + len(sep) :])

    def rpartition(self, sep):
        at = _rfind(self, sep)
        return ('', '', self) if at < 0 else (self[:at], sep, self[at + len(sep) :])

    def replace(self, old, new, count=-1):
        if old == '':
            cut = len(self) + 1 if count < 0 else count
            return ''.join([new + c for c in self[:cut]]) + (new if cut > len(self) else self[cut:])
        return new.join(self.split(old, count))

    def count(self, part):
        return len(_split(self, part)) - 1 if part else len(self) + 1

    def index(self, part):
        if part not in self:
            raise ValueError('substring not found')
        return _find(self, part)

    def startswith(self, start, *bounds):
        if bounds:
            return self[slice(*bounds, None)].startswith(start)
        return _find(self, start) == 0 if isinstance(start, str) else any(map(self.startswith, start))

    def endswith(self, end, *bounds):
        if bounds:
            return self[slice(*bounds, None)].endswith(end)
        return end == '' or self[-len(end) :] == end if isinstance(end, str) else any(map(self.endswith, end))

    def removeprefix(self, start):
        return self[len(start) :] if self.startswith(start) else self

    def removesuffix(self, end):
        return self[: len(self) - len(end)] if self.endswith(end) else self

    def capitalize(self):
        return self[:1].upper() + self[1:].lower()

    def title(self):
        return ''.join(part.capitalize() for part in _cut('([A-Za-z]+)', self))

    def ljust(self, width, fill=' '):
        return format(self, f'{fill}<{width}')

    def rjust(self, width, fill=' '):
        return format(self, f'{fill}>{width}')

    def center(self, width, fill=' '):
        return self.rjust((width + len(self) + width % 2) // 2, fill).ljust(width, fill)

    def zfill(self, width):
        return (
            self[0] + self[1:].rjust(max(width - 1, 0), '0') if self.startswith(('+', '-')) else self.rjust(width, '0')
        )

    def isdigit(self):
        return _matches(r'\d+', self)

    def isalpha(self):
        return _matches(r'\p{L}+', self)

    def isalnum(self):
        return _matches(r'[\p{L}\d]+', self)

    def isupper(self):
        return self.upper() == self != self.lower()

    def islower(self):
        return self.lower() == self != self.upper()

    def isidentifier(self):
        return _matches(r'[\p{L}_][\p{L}\d_]*', self)

    def isspace(self):
        return _matches(r'\s+', self)

    def format(self, *args, **named):
        text, position = '', 0
        for i, part in enumerate(_cut(r'(\{\{|\}\}|\{[^{}]*\})', self)):
            if i % 2 == 0 or part in ('{{', '}}'):
                text += part if i % 2 == 0 else part[0]
                continue
            name, _, spec = part[1:-1].partition(':')
            name, _, conversion = name.partition('!')
            name, *members = name.split('.')
            if name == '':
                name, position = str(position), position + 1
            value = args[int(name)] if name.isdigit() else named[name]
            for member in members:
                value = getattr(value, member)
            text += format(repr(value) if conversion == 'r' else str(value) if conversion else value, spec)
        return text

    def __mod__(self, given):
        values = iter(_several(given))
        parts = _cut(r'%(\(\w*\))?([-+ #0]*)(\d*)(\.\d+)?([a-zA-Z%])', self)
        text = parts[0]
        for i in range(1, len(parts), 6):
            key, flags, width, precision, letter, after = parts[i : i + 6]
            value = '%' if letter == '%' else given[key[1:-1]] if key else next(values)
            if letter in 'sr%':
                value, letter = repr(value) if letter == 'r' else str(value), 's'
            elif letter in 'diu':
                value, letter = int(value), 'd'
            if precision and letter in 'dxXo':
                sign = '-' if value < 0 else '+' if '+' in flags else ' ' if ' ' in flags else ''
                digits = format(abs(value), letter).zfill(
                    max(int(precision[1:]), int(width or 0) - len(sign) if '0' in flags and '-' not in flags else 0)
                )
                value, flags, precision, letter = (
                    sign + ('0' + letter if '#' in flags and letter != 'd' else '') + digits,
                    '-' if '-' in flags else '',
                    None,
                    's',
                )
            if '-' in flags or letter == 's':
                flags = flags.replace('0', '')
            side = '<' if '-' in flags else '' if '0' in flags else '>'
            text += (
                format(value, side + ''.join(c for c in '+ #0' if c in flags) + width + (precision or '') + letter)
                + after
            )
        return text


def _several(value):
    return value if isinstance(value, tuple) else (value,)


class tuple:
    def __new__(cls, items=()):
        return _tuple(items) if cls is tuple else _derived(cls, _tuple(items))

    def count(self, value):
        return len([item for item in self if item == value])

    def index(self, value):
        for i, item in enumerate(self):
            if item == value:
                return i
        raise ValueError(f'{value!r} is not in the sequence')


class list:
    def __new__(cls, items=(), /, *args, **named):
        return _list(items) if cls is list else _derived(cls, [])

    def __init__(self, items=()):
        self.extend(items)

    def __getitem__(self, index):
        return _plain(self)[index]

    def __setitem__(self, index, value):
        _plain(self)[index] = value

    def __delitem__(self, index):
        del _plain(self)[index]

    __len__ = _len
    append = _append
    count = tuple.count
    index = tuple.index

    def extend(self, items):
        self[len(self) :] = items

    def insert(self, at, item):
        self[at:at] = [item]

    def remove(self, item):
        del self[self.index(item)]

    def clear(self):
        self[:] = []

    def copy(self):
        return self[:]

    def reverse(self):
        self[:] = self[::-1]

    def sort(self, **how):
        self[:] = sorted(self, **how)

    def pop(self, at=-1):
        item = self[at]
        del self[at]
        return item

    def __iadd__(self, items):
        self.extend(items)
        return self

    def __imul__(self, times):
        self[:] = self * times
        return self


class _View:
    """The keys, values or items of a dict."""

    def __init__(self, name, table, read):
        self._name, self._table, self._read = name, table, read

    def __iter__(self):
        return self._read(self._table)

    def __len__(self):
        return len(self._table)

    def __repr__(self):
        return f'{self._name}({list(self)})'

    def __eq__(self, other):
        return set(self) == set(other)

    def __and__(self, other):
        return set(self) & set(other)

    def __or__(self, other):
        return set(self) | set(other)

    def __sub__(self, other):
        return set(self) - set(other)

    __rand__, __ror__ = __and__, __or__


class dict:
    def __new__(cls, pairs=(), /, *args, **named):
        if cls is not dict:
            return _derived(cls, {})
        made = {}
        made.update(pairs, **named)
        return made

    def __init__(self, pairs=(), /, **named):
        _plain(self).update(pairs, **named)

    def __getitem__(self, key):
        return self.__missing__(key) if key not in _plain(self) and hasattr(self, '__missing__') else _plain(self)[key]

    __setitem__, __delitem__ = list.__setitem__, list.__delitem__

    def popitem(self):
        key = list(self)[-1]
        return key, self.pop(key)

    def __ior__(self, other):
        self.update(other)
        return self

    @staticmethod
    def fromkeys(keys, value=None):
        return {key: value for key in keys}

    __len__ = _len

    def items(self):
        return _View('dict_items', self, _entries)

    def keys(self):
        return _View('dict_keys', self, _list)

    def values(self):
        return _View('dict_values', self, lambda table: [value for _, value in _entries(table)])

    def get(self, key, default=None):
        return self[key] if key in self else default

    def copy(self):
        return {**self}

    def clear(self):
        for key in list(self):
            del self[key]

    def update(self, pairs=(), /, **named):
        for key, value in [*(_entries(pairs) if isinstance(pairs, dict) else pairs), *_entries(named)]:
            _plain(self)[key] = value

    def setdefault(self, key, default=None):
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key, *default):
        if default and key not in self:
            return default[0]
        value = self[key]
        del self[key]
        return value

    def __or__(self, other):
        return {**self, **other}

    def __eq__(self, other):
        return (
            isinstance(other, dict)
            and len(self) == len(other)
            and all(key in other and other[key] == value for key, value in self.items())
        )


class set:
    def __new__(cls, items=()):
        return _set(items) if cls is set else _unknown('a subclass of set is not followed')

    __len__ = _len
    add = _add
    copy = _set

    def remove(self, item):
        del self[item]

    def discard(self, item):
        if item in self:
            del self[item]

    def update(self, items):
        for item in items:
            _add(self, item)

    def union(self, *others):
        return {*self, *[item for other in others for item in other]}

    def intersection(self, other):
        return {item for item in self if item in other}

    def difference(self, other):
        return {item for item in self if item not in other}

    def issubset(self, other):
        return all(item in other for item in self)

    def issuperset(self, other):
        return all(item in self for item in other)

    def isdisjoint(self, other):
        return not self.intersection(other)

    def symmetric_difference(self, other):
        return self.union(other) - self.intersection(other)

    def clear(self):
        for item in list(self):
            del self[item]

    def pop(self):
        item = list(self)[0]
        del self[item]
        return item

    def _become(self, items):
        self.clear()
        self.update(items)
        return self

    def __ior__(self, other):
        self.update(other)
        return self

    def __iand__(self, other):
        return self._become(self & other)

    def __isub__(self, other):
        return self._become(self - other)

    def __ixor__(self, other):
        return self._become(self ^ other)

    def __eq__(self, other):
        return isinstance(other, set) and len(self) == len(other) and self <= other

    def __lt__(self, other):
        return len(self) < len(other) and self <= other

    __xor__, __ge__ = symmetric_difference, issuperset

    __or__, __and__, __sub__, __le__ = union, intersection, difference, issubset


class frozenset:
    def __new__(cls, items=()):
        return _derived(cls, _set(items))

    def __repr__(self):
        return f'frozenset({self.__value__ or ""})'

    def _frozen(f):
        return lambda self, *others: frozenset(f(self.__value__, *others))

    union = __or__ = _frozen(set.union)
    intersection = __and__ = _frozen(set.intersection)
    difference = __sub__ = _frozen(set.difference)
    symmetric_difference = __xor__ = _frozen(set.symmetric_difference)
    issubset, issuperset, isdisjoint = set.issubset, set.issuperset, set.isdisjoint


class range:
    def __new__(cls, *bounds, **hints):
        return _range('python', bounds)

    __len__ = _len
    start, stop, step = [property(lambda self, i=i: _parts_of(self)[i]) for i in (0, 1, 2)]
    count, index = tuple.count, tuple.index

    def __eq__(self, other):
        return isinstance(other, range) and list(self) == list(other)


class slice:
    def __new__(cls, *parts):
        return _slice(*((None, parts[0], None) if len(parts) == 1 else (*parts, None)[:3]))

    indices = _slice_bounds

    def __eq__(self, other):
        return isinstance(other, slice) and _parts_of(self) == _parts_of(other)

    start, stop, step = range.start, range.stop, range.step


class BaseException:
    __cause__ = None

    def __new__(cls, *args, **named):
        error = _new_instance(cls)
        error.args = args
        return error

    def __init__(self, *args):
        self.args = args

    def __str__(self):
        return '' if not self.args else str(self.args[0] if len(self.args) == 1 else self.args)

    def __repr__(self):
        return f'{type(self).__name__}({", ".join(map(repr, self.args))})'


class SystemExit(BaseException):
    pass


class GeneratorExit(BaseException):
    pass


class KeyboardInterrupt(BaseException):
    pass


class Exception(BaseException):
    pass


class ArithmeticError(Exception):
    pass


class ZeroDivisionError(ArithmeticError):
    pass


class OverflowError(ArithmeticError):
    pass


class LookupError(Exception):
    pass


class IndexError(LookupError):
    pass


class KeyError(LookupError):
    def __str__(self):
        return repr(self.args[0]) if len(self.args) == 1 else super().__str__()


class RuntimeError(Exception):
    pass


class NotImplementedError(RuntimeError):
    pass


class ImportError(Exception):
    pass


class ModuleNotFoundError(ImportError):
    pass


class OSError(Exception):
    pass


class FileNotFoundError(OSError):
    pass


class AssertionError(Exception):
    pass


class AttributeError(Exception):
    pass


class MemoryError(Exception):
    pass


class NameError(Exception):
    pass


class UnboundLocalError(NameError):
    pass


class StopIteration(Exception):
    value = property(lambda self: self.args[0] if self.args else None)


class SyntaxError(Exception):
    pass


class TypeError(Exception):
    pass


class ValueError(Exception):
    pass


class Warning(Exception):
    pass


class FutureWarning(Warning):
    pass


class UserWarning(Warning):
    pass


class DeprecationWarning(Warning):
    pass


class RuntimeWarning(Warning):
    pass


len, isinstance, issubclass, callable, iter, next, id, hash, repr, ord, chr = (
    _len,
    _isinstance,
    _issubclass,
    _callable,
    _iter,
    _next,
    _id,
    _hash,
    _repr,
    _ord,
    _chr,
)
getattr, hasattr, setattr, delattr, vars, super = _getattr, _hasattr, _setattr, _delattr, _vars, _super
NotImplemented, Ellipsis = _not_implemented(), ...


def print(*values, sep=' ', end='\n', file=None, flush=False):
    if _phase() != 'running' and (file is None or file.name == '<stdout>'):
        _write(sep.join([_str(value) for value in values]) + end)


def format(value, spec=''):
    return _format(value, spec)


def _index_of(n):
    return n.__index__() if _is_instance(n) and hasattr(n, '__index__') else n


def bin(n):
    return _format(_index_of(n), '#b')


def oct(n):
    return _format(_index_of(n), '#o')


def hex(n):
    return _format(_index_of(n), '#x')


def exit(*code):
    _end_with(SystemExit(*code), _str(*code or ['']))


def enumerate(items, start=0):
    return _enumerate(items, start)


def zip(*lists, strict=False):
    if not strict:
        return _zip(lists)
    lists = tuple(map(tuple, lists))
    if len(set(map(len, lists))) > 1:
        raise ValueError(f'the arguments have different lengths: {", ".join(str(len(each)) for each in lists)}')
    return _zip(lists)


def map(f, *lists):
    return _map(f, _zip(lists))


def filter(f, items):
    return (item for item in items if (item if f is None else f(item)))


def reversed(items):
    if _is_instance(items) and hasattr(items, '__reversed__'):
        return items.__reversed__()
    return (items[i] for i in range(len(items))[::-1]) if type(items) is list else iter(tuple(items)[::-1])


def sum(items, start=0):
    for item in items:
        start = start + item
    return start


def any(items):
    found = False
    for item in items:
        if _is_run_time(item):
            found = bool(item) | found
        elif item:
            return True
    return found


def all(items):
    holds = True
    for item in items:
        if _is_run_time(item):
            holds = bool(item) & holds
        elif not item:
            return False
    return holds


def _extreme(name, before, values, key, default):
    items = tuple(values[0]) if len(values) == 1 else values
    if not items:
        if default is _Root:
            raise ValueError('the sequence is empty')
        return default
    order = None if key is not None else _order_of_integers(items, 1 if name == 'min' else -1)
    if order is not None:
        return items[order[0]]
    best = items[0]
    for item in items[1:]:
        if key is not None:
            best = item if before(key(item), key(best)) else best
        elif _is_numeric(best) or _is_numeric(item):
            best = _numeric(name, best, item)
        elif before(item, best):
            best = item
    return best


def min(*values, key=None, default=_Root):
    return _extreme('min', lambda a, b: a < b, values, key, default)


def max(*values, key=None, default=_Root):
    return _extreme('max', lambda a, b: a > b, values, key, default)


def sorted(items, *, key=None, reverse=False):
    def merged(pairs):
        if len(pairs) < 2:
            return pairs
        left, right, done = merged(pairs[: len(pairs) // 2]), merged(pairs[len(pairs) // 2 :]), []
        while left and right:
            a, b = left[0][0], right[0][0]
            done.append((right if (a < b if reverse else b < a) else left).pop(0))
        return done + left + right

    items = tuple(items)
    keys = items if key is None else tuple(map(key, items))
    order = _order_of_integers(keys, -1 if reverse else 1)
    return [item for _, item in merged(list(zip(keys, items)))] if order is None else [items[i] for i in order]


def abs(x):
    if _is_numeric(x):
        return _numeric('abs', x)
    return x.__abs__() if hasattr(x, '__abs__') else -x if x < 0 else x + 0


def divmod(a, b):
    if _is_instance(a) and hasattr(a, '__divmod__'):
        return a.__divmod__(b)
    return b.__rdivmod__(a) if _is_instance(b) and hasattr(b, '__rdivmod__') else (a // b, a % b)


def pow(a, b, mod=None):
    if mod is None:
        return a**b
    if b < 0:
        return _unknown('pow with a modulus and a negative exponent is not followed')
    return 1 % mod if b == 0 else pow(a * a % mod, b // 2, mod) * (a if b % 2 else 1) % mod


def round(x, ndigits=None):
    if _is_instance(x) and hasattr(x, '__round__'):
        return x.__round__(*([] if ndigits is None else [ndigits]))
    if ndigits is None:
        return int(_real('roundeven', x))
    if ndigits < 0:
        return type(x)(round(x / 10**-ndigits) * 10**-ndigits)
    return x if isinstance(x, int) else float(format(x, f'.{ndigits}f'))
