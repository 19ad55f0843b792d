from pycute.layout import *


def shiftl(a, s):
    return a << s if s >= 0 else a >> -s


def shiftr(a, s):
    return shiftl(a, -s)


class Swizzle:
    def __init__(self, bits, base, shift):
        self.bits, self.base, self.shift, self.__value__ = bits, base, shift, _swizzle(bits, base, shift)
        self.yyy_msk, self.zzz_msk = [2**bits - 1 << base + max(0, by) for by in (shift, -shift)]

    def __call__(self, offset):
        return offset ^ shiftr(offset & self.yyy_msk, self.shift)

    def size(self):
        return 2 ** (self.bits + self.base + abs(self.shift))

    cosize = size

    def __str__(self):
        return f'SW_{self.bits}_{self.base}_{self.shift}'

    def __repr__(self):
        return f'Swizzle({self.bits},{self.base},{self.shift})'


class ComposedLayout(LayoutBase):
    def __init__(self, layoutB, offset, layoutA):
        self._parts = self.layoutB, self.offset, self.layoutA = layoutB, offset, layoutA
        if hasattr(layoutB, '__value__') and isinstance(layoutA, Layout) and hasattr(layoutA, '__value__'):
            self.__value__ = _cute.make_composed_layout(*self._parts)

    def __eq__(self, other):
        return self._parts == other._parts

    def __len__(self):
        return len(self.layoutA)

    def __getitem__(self, i):
        return ComposedLayout(self.layoutB, self.offset, self.layoutA[i])

    def __call__(self, *args):
        return self.layoutB(self.offset + self.layoutA(*args))

    def size(self):
        return size(self.layoutA)

    def cosize(self):
        return cosize(self.layoutB)

    def __str__(self):
        return ' o '.join(map(str, self._parts))

    def __repr__(self):
        return f'ComposedLayout({",".join(map(repr, self._parts))})'
