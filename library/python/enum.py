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
        own, values, made, is_mixed = _entries(vars(cls)), (), (), issubclass(cls, (int, str))
        hooks = [name for name, _ in own if name == '__new__' or name == '__init__']
        for name, value in own:
            if name[0] == '_' and (name[-1] == '_' or '__' in name) or _is_method(value):
                continue
            if isinstance(value, auto):
                value = cls._generate_next_value_(name, 1, len(values), list(values))
            if value in values:
                member = made[values.index(value)]
            elif hooks:
                member = cls._member_by(hooks, name, value)
            else:
                member = _new_instance(cls)
                member._name_ = name
                member._value_ = value
            if is_mixed:
                member.__value__ = member._value_
            values, made = values + (value,), made + (member,)
            members[name] = member
            setattr(cls, name, member)

    @classmethod
    def _member_by(cls, hooks, name, value):
        member = cls.__new__(cls, *_several(value)) if '__new__' in hooks else _new_instance(cls)
        member._name_, member._value_ = name, getattr(member, '_value_', value)
        if '__init__' in hooks:
            member.__init__(*_several(value))
        return member

    @staticmethod
    def _generate_next_value_(name, start, count, last_values):
        return max(last_values) + 1 if last_values else start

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
    _generate_next_value_ = staticmethod(lambda name, *rest: name.lower())

    def __str__(self):
        return self._value_


class Flag(Enum):
    _generate_next_value_ = staticmethod(lambda name, start, count, last: 1 << max([0, *last]).bit_length())

    @classmethod
    def _missing_(cls, value):
        made = _derived(cls, value) if issubclass(cls, int) else _new_instance(cls)
        made._value_, made._name_ = value, '|'.join([each.name for each in cls if each.value & value]) or None
        return made

    def _joined(f):
        return lambda self, other: type(self)(f(self._value_, getattr(other, '_value_', other)))

    __or__, __and__, __xor__ = map(_joined, (lambda a, b: a | b, lambda a, b: a & b, lambda a, b: a ^ b))

    def __contains__(self, other):
        return self._value_ & other._value_ == other._value_

    def __bool__(self):
        return self._value_ != 0

    def __eq__(self, other):
        return self._value_ == other._value_ if type(self) is type(other) else NotImplemented


class IntFlag(Flag, IntEnum):
    pass


def unique(cls):
    return cls
