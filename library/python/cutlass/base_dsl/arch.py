# Architectures compare by their versions, whatever their suffixes.
from enum import Enum as _Enum


class _Architecture(_Enum):
    major, minor, suffix = [property(lambda self, i=i: self.value[i]) for i in range(3)]
    from_string = classmethod(lambda cls, name: cls[name])

    @classmethod
    def filter(cls, criterion):
        return [arch for arch in cls if criterion(arch)]

    def to_string(self):
        return self.name

    def is_family_of(self, arch):
        return self.major == arch.major and self.minor >= arch.minor and self.suffix != ''

    def __lt__(self, other):
        return self.value[:2] < other.value[:2]

    def __gt__(self, other):
        return other < self

    def __le__(self, other):
        return not other < self

    def __ge__(self, other):
        return not self < other


# SM101 is the old name of SM110.
Arch = _make_class(
    'Arch',
    (_Architecture,),
    {
        f'sm_{version}{suffix}': (*divmod(110 if version == 101 else version, 10), suffix)
        for version in (80, 86, 87, 89, 90, 100, 110, 101, 103, 120, 121)
        for suffix in ('', 'a', 'f')[: 1 + (version >= 90) + (version >= 100)]
    },
    True,
)
