# A class whose annotations lay out bytes.
from cutlass.base_dsl.typing import NumericMeta
from cutlass.cute.typing import ComposedLayout, Pointer
from cutlass.cute.core import round_up
from cutlass.cute.tensor import make_tensor, recast_ptr


class _MemRange:
    def __init__(self, dtype, size):
        if not isinstance(dtype, NumericMeta):
            raise TypeError(f'a MemRange holds a numeric type, and not {dtype}')
        self.dtype, self.size, self.elem_width = dtype, size, 8 if dtype.width == 1 else dtype.width
        self.size_in_bytes = size * self.elem_width // 8


class _Align:
    def __init__(self, dtype, align):
        self.dtype, self.align = dtype, align


class _Subscripted:
    def __init__(self, make):
        self.make = make

    def __getitem__(self, args):
        return self.make(*args)


class _Range:
    def __init__(self, pointer):
        self.__value__ = pointer

    def data_ptr(self):
        return self.__value__

    def __getitem__(self, i):
        return self.__value__[i]

    def __setitem__(self, i, value):
        self.__value__[i] = value

    def get_tensor(self, layout, swizzle=None, dtype=None):
        """The range as a tensor. A swizzle that is given apart from the layout acts on byte addresses."""
        if isinstance(layout, ComposedLayout) and swizzle is not None:
            raise TypeError('the layout has a swizzle already. Pass layout.outer and swizzle=layout.inner')
        return make_tensor(recast_ptr(self.__value__, swizzle, dtype), layout)


class _Scalar(Pointer):
    def __init__(self, pointer):
        self.__value__ = self.ptr = pointer


def _store_field(self, name, value):
    if not isinstance(getattr(self, name), _Scalar):
        raise ValueError(f'{name} is not a number, so it cannot be assigned')
    getattr(self, name).ptr.store(value)


class struct:
    """Lays out the annotated fields of a class in order, as C does."""

    MemRange, Align = _Subscripted(_MemRange), _Subscripted(_Align)
    _overlaps = False

    def __init__(self, cls):
        self._cls, self.__name__, self._fields, end, self._alignment = cls, cls.__name__, [], 0, 1
        cls.__setattr__ = _store_field
        for name, member in cls.__annotations__.items():
            wanted, member = (member.align, member.dtype) if isinstance(member, _Align) else (1, member)
            if isinstance(member, struct):
                size, natural = member._size, member._alignment
            elif isinstance(member, _MemRange):
                size, natural = member.size_in_bytes, member.elem_width // 8
            elif isinstance(member, NumericMeta):
                size = natural = member.bytes
            else:
                raise TypeError(f'the field {name} must be a numeric type, a MemRange or a struct')
            offset = 0 if self._overlaps else round_up(end, max(wanted, natural))
            end, self._alignment = max(end, offset + size), max(self._alignment, wanted, natural)
            self._fields.append((name, member, offset, size))
        self._offsets = {name: offset for name, _, offset, _ in self._fields}
        self._size = round_up(end, self._alignment)

    def size_in_bytes(self):
        return self._size

    def __sizeof__(self):
        return self._size

    def __alignof__(self):
        return self._alignment

    def __call__(self, base):
        made = _new_instance(self._cls)
        _store_attribute(made, 'base', base)
        for name, member, offset, size in self._fields:
            start = _name_region(base + offset, name, size)
            field = (
                member(start)
                if isinstance(member, struct)
                else _Range(recast_ptr(start, dtype=member.dtype))
                if isinstance(member, _MemRange)
                else _Scalar(recast_ptr(start, dtype=member))
            )
            _store_attribute(made, name, field)
        return made


class union(struct):
    _overlaps = True
