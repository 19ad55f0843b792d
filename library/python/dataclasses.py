class _Missing:
    pass


MISSING = _Missing()


class KW_ONLY:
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
    return tuple(value.__dataclass_fields__.values())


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


def _initialise(self, /, *args, **named):
    name, own = type(self).__name__, fields(self)
    takers = [f.name for f in own if f.init and not f.kw_only]
    if len(args) > len(takers):
        raise TypeError(f'{name} takes {len(takers)} arguments, and got {len(args)}')
    for i in range(len(args)):
        named[takers[i]] = args[i]
    for f in own:
        if f.name in named:
            _store_attribute(self, f.name, named.pop(f.name))
        elif f.default_factory is not None:
            _store_attribute(self, f.name, f.default_factory())
        elif f.default is not MISSING:
            _store_attribute(self, f.name, f.default)
        elif f.init:
            raise TypeError(f'{name} needs its argument {f.name}')
    if named:
        raise TypeError(f'{name} has no field {list(named)[0]}. It has {", ".join(takers)}')
    if hasattr(self, '__post_init__'):
        self.__post_init__()


def _represent(self):
    return f'{type(self).__name__}({", ".join(f"{f.name}={getattr(self, f.name)!r}" for f in fields(self) if f.repr)})'


def _equal(self, other):
    return type(self) is type(other) and all(
        getattr(self, f.name) == getattr(other, f.name) for f in fields(self) if f.compare
    )


def _refuse(self, name, value):
    if name in self.__dataclass_fields__:
        raise FrozenInstanceError(f'the field {name} of a frozen dataclass cannot be assigned')
    _store_attribute(self, name, value)


def dataclass(cls=None, /, **options):
    if cls is None:
        return lambda cls: dataclass(cls, **options)
    own, table = vars(cls), dict(getattr(cls, '__dataclass_fields__', {}))
    is_named = options.get('kw_only', False)
    for name in own['__annotations__'] if '__annotations__' in own else _annotated_names(cls):
        if name == '_':
            is_named = True
            continue
        given = getattr(cls, name, MISSING)
        table[name] = given if not _is_unknown(given) and isinstance(given, Field) else Field(default=given)
        table[name].name, table[name]._owner = name, cls
        table[name].kw_only = table[name].kw_only or is_named
        if table[name] is given and given.default is not MISSING:
            setattr(cls, name, given.default)
    cls.__dataclass_fields__ = table
    for option, name, method in (
        ('init', '__init__', _initialise),
        ('repr', '__repr__', _represent),
        ('eq', '__eq__', _equal),
    ):
        if options.get(option, True) and name not in own:
            setattr(cls, name, method)
    if options.get('frozen'):
        cls.__setattr__ = _refuse
    if '__hash__' not in own and (options.get('unsafe_hash') or options.get('frozen') and options.get('eq', True)):
        cls.__hash__ = lambda self: hash(tuple([getattr(self, f.name) for f in fields(self) if f.compare]))
    if options.get('order'):
        cls.__lt__, cls.__le__ = lambda a, b: astuple(a) < astuple(b), lambda a, b: astuple(a) <= astuple(b)
    return cls


def make_dataclass(cls_name, fields, *, bases=(), namespace=None, **options):
    listed = [(each, None) if isinstance(each, str) else each for each in fields]
    members = {each[0]: each[2] for each in listed if len(each) > 2} | (namespace or {})
    return dataclass(
        type(cls_name, bases, members | {'__annotations__': {each[0]: each[1] for each in listed}}), **options
    )
