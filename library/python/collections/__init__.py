from typing import NamedTuple as _NamedTuple

OrderedDict = dict


def namedtuple(name, fields, defaults=()):
    names = tuple(fields.replace(',', ' ').split() if isinstance(fields, str) else fields)
    return type(name, (_NamedTuple,), {'_fields': names, **dict(zip(names[::-1], tuple(defaults or ())[::-1]))})


class defaultdict:
    def __init__(self, make):
        self.make, self.__value__ = make, {}

    def __getitem__(self, key):
        if key not in self.__value__:
            self.__value__[key] = self.make()
        return self.__value__[key]

    def __setitem__(self, key, value):
        self.__value__[key] = value

    def __getattr__(self, name):
        return getattr(self.__value__, name)
