class auto:
    pass


class EnumMeta(type):
    def __call__(cls, value, names=None, **where):
        if names is not None:
            listed = names.replace(',', ' ').split() if isinstance(names, str) else names
            pairs = (
                listed.items()
                if isinstance(listed, dict)
                else [(x, auto()) if isinstance(x, str) else x for x in listed]
            )
            return _make_class(value, (cls,), dict(pairs), True)
        for member in cls:
            if member is value or member._value_ == value:
                return member
        found = cls._missing_(value)
        if found is None:
            raise ValueError(f'{value!r} is not a valid {cls.__name__}')
        return found

    def __iter__(cls):
        return iter([member for name, member in cls.__members__.items() if member._name_ == name])

    def __len__(cls):
        return len(list(iter(cls)))

    def __getitem__(cls, name):
        return cls.__members__[name]


EnumType = EnumMeta


class Enum(metaclass=EnumMeta):
    __singleton__ = __complete__ = True

    def __init_subclass__(cls):
        cls.__members__ = members = {}
        last, values, is_mixed = 0, (), issubclass(cls, (int, str))
        for name, value in _entries(vars(cls)):
            if _find(name, '_') == 0 or _is_method(value):
                continue
            if isinstance(value, auto):
                value = cls._after(name, last)
            if value in values:
                member = list(members.values())[values.index(value)]
            else:
                member = _new_instance(cls)
                member._name_ = name
                member._value_ = value
            if is_mixed:
                member.__value__ = value
            last, values = value, values + (value,)
            members[name] = member
            setattr(cls, name, member)

    @staticmethod
    def _after(name, last):
        return last + 1

    @classmethod
    def _missing_(cls, value):
        return None

    name = property(lambda self: self._name_)
    value = property(lambda self: self._value_)

    def __str__(self):
        return f'{type(self).__name__}.{self._name_}'

    def __repr__(self):
        return f'<{type(self).__name__}.{self._name_}: {self._value_!r}>'


class IntEnum(int, Enum):
    def __str__(self):
        return str(self._value_)


class StrEnum(str, Enum):
    _after = staticmethod(lambda name, last: name.lower())

    def __str__(self):
        return self._value_


class IntFlag(IntEnum):
    _after = staticmethod(lambda name, last: 1 << last.bit_length())


Flag = IntFlag


def unique(cls):
    return cls
