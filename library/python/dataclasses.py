class _Missing:
    pass


MISSING = _Missing()


class KW_ONLY:
    pass


class InitVar:
    pass


class FrozenInstanceError(AttributeError):
    pass


class Field:
    def __init__(
        self,
        *,
        default=MISSING,
        default_factory=None,
        init=True,
        repr=True,
        compare=True,
        kw_only=False,
        metadata=None,
        **rest,
    ):
        self.kw_only, self.metadata = kw_only, metadata or {}
        self.default, self.default_factory, self.init, self.repr, self.compare = (
            default,
            default_factory,
            init,
            repr,
            compare,
        )

    type = property(lambda self: self._owner.__annotations__[self.name])


field = Field


def fields(value):
    return tuple([f for f in value.__dataclass_fields__.values() if f._is_kept])


def is_dataclass(value):
    return hasattr(value, '__dataclass_fields__')


def _plain_copy(value, convert):
    if _is_unknown(value):
        return value
    if is_dataclass(value) and not isinstance(value, type):
        return convert(value)
    if type(value) in (list, tuple):
        return type(value)([_plain_copy(item, convert) for item in value])
    return {key: _plain_copy(item, convert) for key, item in value.items()} if isinstance(value, dict) else value


def asdict(value):
    return {f.name: _plain_copy(getattr(value, f.name), asdict) for f in fields(value)}


def astuple(value):
    return tuple([_plain_copy(getattr(value, f.name), astuple) for f in fields(value)])


def replace(value, /, **changes):
    return type(value)(**{f.name: getattr(value, f.name) for f in fields(value) if f.init} | changes)


def _initialiser(cls, own, store):
    takers = [f.name for f in own if f.init and not f.kw_only]

    def __init__(self, /, *args, **named):
        if len(args) > len(takers):
            raise TypeError(f'{cls.__name__} takes {len(takers)} arguments, and got {len(args)}')
        for name, value in zip(takers, args):
            if name in named:
                raise TypeError(f'{cls.__name__} got two values for {name}')
            named[name] = value
        passed = []
        for f in own:
            if f.name in named:
                value = named[f.name]
                del named[f.name]
            elif f.default_factory is not None:
                value = f.default_factory()
            elif _is_unknown(f.default) or f.default is not MISSING:
                value = f.default
            elif f.init:
                raise TypeError(f'{cls.__name__} needs its argument {f.name}')
            else:
                continue
            store(self, f.name, value) if f._is_kept else passed.append(value)
        if named:
            raise TypeError(f'{cls.__name__} has no field {list(named)[0]}. It has {", ".join(takers)}')
        if hasattr(cls, '__post_init__'):
            self.__post_init__(*passed)

    return __init__


def _represent(self):
    shown = [f'{f.name}={getattr(self, f.name)!r}' for f in fields(self) if f.repr]
    return f'{type(self).__qualname__}({", ".join(shown)})'


def _compared(self):
    return tuple([getattr(self, f.name) for f in fields(self) if f.compare])


def _equal(self, other):
    return type(self) is type(other) and _compared(self) == _compared(other)


def _refuse(self, name, value):
    if name in self.__dataclass_fields__ or '__dataclass_fields__' in vars(type(self)):
        raise FrozenInstanceError(f'the field {name} of a frozen dataclass cannot be assigned')
    _store_attribute(self, name, value)


def dataclass(cls=None, /, *, init=True, repr=True, eq=True, order=False, frozen=False, kw_only=False, **options):
    if cls is None:
        given = dict(init=init, repr=repr, eq=eq, order=order, frozen=frozen, kw_only=kw_only)
        return lambda cls: dataclass(cls, **given, **options)
    own, table, passed = _set(vars(cls)), {}, _annotated_names(cls, 'InitVar')
    for base in cls.__bases__[::-1]:
        table = {**table, **getattr(base, '__dataclass_fields__', {})}
    for name in cls.__annotations__ if '__annotations__' in own else _annotated_names(cls):
        if name == '_':
            kw_only = True
            continue
        given = getattr(cls, name, MISSING)
        f = table[name] = given if not _is_unknown(given) and isinstance(given, Field) else Field(default=given)
        f.name, f._owner, f._is_kept, f.kw_only = name, cls, name not in passed, f.kw_only or kw_only
        if not _is_unknown(given) and f is given and f.default is not MISSING:
            setattr(cls, name, f.default)
    cls.__dataclass_fields__, cls.__match_args__ = table, tuple(table)
    if init and '__init__' not in own:
        cls.__init__ = _initialiser(cls, tuple(table.values()), _store_attribute if frozen else setattr)
    if repr and '__repr__' not in own:
        cls.__repr__ = _represent
    if eq and '__eq__' not in own:
        cls.__eq__ = _equal
    if frozen:
        cls.__setattr__ = _refuse
    if '__hash__' not in own and (eq or 'unsafe_hash' in options):
        cls.__hash__ = (lambda self: hash(_compared(self))) if frozen or options.get('unsafe_hash') else None
    if order:
        cls.__lt__, cls.__le__ = lambda a, b: _compared(a) < _compared(b), lambda a, b: _compared(a) <= _compared(b)
    return cls


def make_dataclass(cls_name, fields, *, bases=(), namespace=None, **options):
    listed = [(each, None) if isinstance(each, str) else each for each in fields]
    members = {each[0]: each[2] for each in listed if len(each) > 2} | (namespace or {})
    return dataclass(
        type(cls_name, bases, members | {'__annotations__': {each[0]: each[1] for each in listed}}), **options
    )
