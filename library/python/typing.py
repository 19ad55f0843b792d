# Whatever only annotates is one class, which any subscript gives back.
TYPE_CHECKING = False


class Any:
    pass


class Generic:
    pass


class _Structural(type):
    def __instancecheck__(cls, value):
        if Protocol not in cls.__bases__:
            return issubclass(type(value), cls)
        wanted = [
            name for name in [*vars(cls), *_annotated_names(cls)] if name[:2] != '__' or callable(getattr(cls, name))
        ]
        return all(hasattr(value, name) for name in wanted)


class Protocol(metaclass=_Structural):
    pass


class _Kind(type):
    def __instancecheck__(cls, value):
        return issubclass(type(value), cls) or '_holds' in vars(cls) and cls._holds(value)


def _kind(name, holds):
    return _make_class(name, (), {'_holds': staticmethod(holds)}, True, _Kind)


_SEQUENCES = (tuple, list, str, range)
Sequence = _kind('Sequence', lambda value: isinstance(value, _SEQUENCES))
Mapping = MutableMapping = _kind('Mapping', lambda value: isinstance(value, dict))
Iterable = _kind('Iterable', lambda value: isinstance(value, (*_SEQUENCES, dict, set)) or hasattr(value, '__iter__'))
Iterator = _kind('Iterator', lambda value: hasattr(value, '__next__'))
Callable = _kind('Callable', callable)
Sized = _kind('Sized', lambda value: isinstance(value, _SEQUENCES) or hasattr(value, '__len__'))
Hashable = _kind('Hashable', lambda value: not isinstance(value, (list, dict, set)))


Tuple, List, Dict, Set, Type = tuple, list, dict, set, type


class _Alias:
    def __init__(self, types):
        self.types = types

    def __getitem__(self, types):
        return types if isinstance(types, tuple) else (types, *self.types)

    def __or__(self, other):
        return Any


Union, Optional, Literal = _Alias(()), _Alias((None,)), _Alias(())


def cast(type, value):
    return value


def overload(f):
    return f


def TypeVar(*args, **named):
    return Any


def NewType(name, type):
    return lambda value: value


def deprecated(message, **how):
    return overload


def get_args(alias):
    if not isinstance(alias, tuple):
        return _unknown('typing.get_args is followed only for Literal, Union and Optional')
    return tuple([_NoneType if each is None else each for each in alias])


def get_type_hints(owner, **how):
    return owner.__annotations__


class TypedDict:
    def __new__(cls, /, *args, **named):
        return dict(*args, **named)

    def __init_subclass__(cls, total=True):
        pass


final = override = runtime_checkable = overload


class NamedTuple(tuple):
    def __init_subclass__(cls):
        if '_fields' not in vars(cls) and _annotated_names(cls):
            cls._fields = cls.__match_args__ = _annotated_names(cls)

    def __new__(cls, /, *args, **named):
        if len(args) > len(cls._fields):
            raise TypeError(f'{cls.__name__} takes {len(cls._fields)} arguments, and got {len(args)}')
        made = _new_instance(cls)
        named.update(zip(cls._fields, args))
        for name in cls._fields:
            if name not in named and not hasattr(cls, name):
                raise TypeError(f'{cls.__name__} needs its argument {name}')
            setattr(made, name, named[name] if name in named else getattr(cls, name))
        made.__value__ = tuple([getattr(made, name) for name in cls._fields])
        return made

    _make = classmethod(lambda cls, items: cls(*items))

    def _asdict(self):
        return dict(zip(self._fields, self))

    def _replace(self, /, **changes):
        return type(self)(**self._asdict() | changes)

    def __repr__(self):
        return f'{type(self).__name__}({", ".join(f"{k}={v!r}" for k, v in self._asdict().items())})'


def __getattr__(name):
    return Any if name[0].isupper() else _unknown(f'typing.{name} is not followed')
