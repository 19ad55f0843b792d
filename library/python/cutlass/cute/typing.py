# The methods of layouts, pointers and tensors. `.layout`, `.shape` and `.stride` are the interpreter's own.
from cutlass.base_dsl.typing import *
from enum import Enum as _Enum


class Shape:
    """As the annotation of a parameter, it keeps the Python ints in the argument static."""


Stride = Coord = Tile = Tiler = IntTuple = XTuple = Shape
Int = (int, Integer)


def _under(x, f):
    """Applies f under any swizzle."""
    return _cute.make_composed_layout(x.inner, x.offset, f(x.outer)) if isinstance(x, ComposedLayout) else f(x)


class ScaledBasis:
    def __new__(cls, value, mode):
        return _basis(value, _core._modes(mode))

    value = property(lambda self: _basis_parts(self)[0])
    mode = property(lambda self: list(_basis_parts(self)[1]))
    is_static = _is_static


class Swizzle:
    num_bits, num_base, num_shift = [property(lambda self, i=i: _swizzle_parts(self)[i]) for i in range(3)]


class Layout:
    value = property(lambda self: self)
    max_alignment = property(_max_alignment)

    def __getitem__(self, i):
        return _core.get(self, [i + _core.rank(self) if i < 0 else i])

    def __call__(self, coord):
        return _as_coordinate(_cute.at(self, coord))

    def get_hier_coord(self, idx):
        return _cute.get_hier_coord(self, idx)

    def get_flat_coord(self, idx):
        return _cute.get_flat_coord(self, idx)


class ComposedLayout:
    inner = property(lambda self: _cute.layout_a(self))
    offset = property(lambda self: _cute.offset(self))
    outer = property(lambda self: _cute.layout_b(self))
    is_normal = property(
        lambda self: (
            isinstance(self.inner, Swizzle)
            and self.inner.num_bits == 0
            and isinstance(self.offset, int)
            and self.offset == 0
        )
    )
    value, max_alignment, __getitem__ = Layout.value, Layout.max_alignment, Layout.__getitem__

    def __call__(self, coord):
        return _core.crd2idx(coord, self)

    @property
    def stride(self):
        raise ValueError('a composed layout has no strides. Use .outer.stride')


class _PointerType:
    def __init__(self, pointer):
        dtype, _, self.alignment, swizzle = _pointer_parts(pointer)
        self.value_type, self.address_space, self.is_swizzled = dtype.mlir_type, pointer.memspace, swizzle is not None
        self.swizzle_type, self._pointer = swizzle or _swizzle(0, 4, 3), pointer

    def __str__(self):
        return f'!cute.{self._pointer}'


class Pointer:
    type = property(_PointerType)
    dtype = value_type = property(lambda self: _pointer_parts(self)[0])
    memspace = property(lambda self: AddressSpace[_pointer_parts(self)[1]])
    alignment = property(lambda self: _pointer_parts(self)[2])
    llvm_ptr = value = property(lambda self: self)

    def to_llvm_ptr(self):
        return self

    def load(self):
        return _cute.make_tensor(self, 1)[0]

    def store(self, value):
        _cute.make_tensor(self, 1)[0] = self.dtype(value)

    def __getitem__(self, i):
        return (self + i).load()

    def __setitem__(self, i, value):
        (self + i).store(value)

    def ir_value(self):
        return self

    def toint(self):
        return _address_of(self, Int64 if _pointer_parts(self)[1] in ('gmem', 'generic') else Int32)

    @property
    def max_alignment(self):
        _, _, alignment, swizzle = _pointer_parts(self)
        return alignment if swizzle is None else _cute.gcd(alignment, 1 << swizzle.num_base)

    def align(self, min_align):
        """The next address that is a multiple of that many bytes."""
        if min_align & (min_align - 1):
            raise ValueError(f'{min_align} is not a power of two')
        return self if min_align <= self.alignment else _aligned(self, min_align)


class Tensor:
    value = property(lambda self: self)
    iterator = property(_iterator)
    memspace = property(lambda self: self.iterator.memspace)
    leading_dim = property(lambda self: _core.leading_dim(self.shape, self.stride))
    element_type = dtype = _dtype = property(
        lambda self: self.iterator.dtype if isinstance(self.iterator, Pointer) else IntTuple
    )
    type = property(
        lambda self: (
            f'!cute.memref<{str(self.iterator)[4:-1]}, "{self.layout}">'
            if isinstance(self.iterator, Pointer)
            else f'!cute.coord_tensor<"{_core.pretty_str(self.iterator)}", "{self.layout}">'
        )
    )

    @property
    def stride(self):
        raise ValueError('a tensor with a composed layout has no strides')

    __getitem__, __setitem__ = _item, _set_item

    def __lt__(self, other):
        raise TypeError(
            'a tensor cannot be compared as a whole. For a predicate, fill a cutlass.Boolean tensor with cute.elem_less(coords[i], shape); for data, compare tensor.load()'
        )

    __gt__ = __le__ = __ge__ = __lt__

    def __add__(self, other):
        raise TypeError('arithmetic is done on values. Write tensor.load() for the tensor, and .store() the result')

    __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __add__

    def _staged(self):
        if not _is_static(self.shape):
            raise ValueError(f'the shape {_core.pretty_str(self.shape)} must be static. Slice or tile the tensor first')
        if not isinstance(self.iterator, Pointer):
            raise ValueError('this tensor only computes its elements. Read them one by one')
        return self if _pointer_parts(self.iterator)[1] == 'rmem' else _tensor.make_rmem_tensor_like(self)

    def load(self, *, mask=None, pass_thru=None):
        """The elements as a TensorSSA, read with the widest vectors that the alignment allows."""
        registers = self._staged()
        if mask is not None:
            registers = _tensor.make_rmem_tensor_like(self)
            if pass_thru is not None:
                _store(registers, pass_thru)
            _tensor.basic_copy_if(_tensor._held(mask), self, registers)
        elif registers is not self:
            _tensor.autovec_copy(self, registers)
        return _load(registers)

    def store(self, data, *, mask=None):
        """Writes a TensorSSA to the elements."""
        registers = self._staged() if mask is None else _tensor.make_rmem_tensor_like(self)
        _store(registers, data)
        if mask is not None:
            _tensor.basic_copy_if(_tensor._held(mask), registers, self)
        elif registers is not self:
            _tensor.autovec_copy(registers, self)

    def fill(self, value):
        """Sets every element."""
        self._staged()
        self.store(_tensor.full(self.shape, value, self.element_type))


class ReductionOp(_Enum):
    ADD, MUL, MAX, MIN, INC, DEC, AND, OR, XOR = range(1, 10)


class TensorSSA:
    """Each thread's values of a small tensor. Operators work on all of them at once."""

    def __new__(cls, value, shape, dtype=None):
        return _vector(value if isinstance(value, TensorSSA) else tuple(value), shape, dtype or value.dtype)

    shape = property(lambda self: _vector_parts(self)[1])
    dtype = element_type = property(lambda self: _vector_parts(self)[2])
    broadcast_to = _broadcast

    @property
    def type(self):
        from cutlass._mlir.ir import VectorType

        return VectorType([len(self)], self.dtype.mlir_type)

    @staticmethod
    def from_elements(elements, dtype):
        return _vector(tuple(elements), (len(elements),), dtype)

    def to_elements(self):
        return tuple(self)

    def ir_value(self):
        return self

    maybe_downcast = to_vector = ir_value

    def to(self, dtype):
        return _vector(self, self.shape, dtype)

    def apply_op(self, op, other, flip=False):
        return op(other, self) if flip else op(self, other)

    def bitcast(self, dtype):
        items = _bitcast_all(self, dtype)
        return _vector(items, (len(items),), dtype)

    def reshape(self, shape):
        if _core.size(shape) != len(self):
            raise ValueError(f'{shape} does not have {len(self)} elements')
        return _vector(self, shape, self.dtype)

    def __getitem__(self, coord):
        if coord is None:
            return self
        if isinstance(coord, Int):
            return _vector_item(self, coord)
        kept, start = _core.slice_and_offset(coord, _core.make_layout(self.shape))
        if not _core.has_underscore(coord):
            return _vector_item(self, start)
        return _vector(
            tuple([_vector_item(self, start + kept(i)) for i in range(_core.size(kept))]), kept.shape, self.dtype
        )

    def reduce(self, op, init_val, reduction_profile):
        """Folds the modes at which the profile is not None. A profile of 0 folds them all, to one number."""
        if reduction_profile is None:
            return self
        if op.name not in ('ADD', 'MUL', 'MAX', 'MIN'):
            raise ValueError(f'it folds with ADD, MUL, MAX or MIN, and not with {op.name}')
        start = self.dtype(init_val)
        if not isinstance(reduction_profile, tuple):
            return _fold(op.name, start, tuple(self))
        whole = _core.make_layout(self.shape)
        kept, folded = _cute.slice(reduction_profile, whole), _cute.dice(reduction_profile, whole)
        offsets, items = [folded(i) for i in range(_core.size(folded))], tuple(self)
        rows = [tuple([items[first + offset] for offset in offsets]) for first in map(kept, range(_core.size(kept)))]
        return _vector(tuple([_fold(op.name, start, row) for row in rows]), kept.shape, self.dtype)


# These need the classes above.
import cutlass.cute.core as _core
import cutlass.cute.tensor as _tensor
