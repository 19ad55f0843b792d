from typing import NamedTuple as _NamedTuple


class OrderedDict(dict):
    def move_to_end(self, key, last=True):
        for each in [key] if last else [other for other in self if other != key]:
            self[each] = self.pop(each)

    def popitem(self, last=True):
        key = list(self)[-1 if last else 0]
        return key, self.pop(key)

    def __repr__(self):
        return f'OrderedDict({self.__value__ or ""})'


def namedtuple(name, fields, defaults=()):
    names = tuple(fields.replace(',', ' ').split() if isinstance(fields, str) else fields)
    return type(name, (_NamedTuple,), {'_fields': names, **dict(zip(names[::-1], tuple(defaults or ())[::-1]))})


class defaultdict(dict):
    def __init__(self, default_factory=None, /, *args, **named):
        super().__init__(*args, **named)
        self.default_factory = default_factory

    def __missing__(self, key):
        if self.default_factory is None:
            raise KeyError(key)
        self[key] = self.default_factory()
        return self[key]

    def __repr__(self):
        return f'defaultdict({self.default_factory!r}, {self.__value__!r})'


class Counter(dict):
    def __init__(self, items=()):
        self.update(items)

    def __missing__(self, key):
        return 0

    def update(self, items=()):
        for key, count in items.items() if isinstance(items, dict) else [(item, 1) for item in items]:
            self[key] += count

    def most_common(self, n=None):
        return sorted(self.items(), key=lambda pair: -pair[1])[:n]

    def __repr__(self):
        return f'Counter({dict(self.most_common())!r})'


class deque(list):
    def __init__(self, items=()):
        self.extend(items)

    def appendleft(self, item):
        self.insert(0, item)

    def popleft(self):
        return self.pop(0)

    def __repr__(self):
        return f'deque({self.__value__!r})'
