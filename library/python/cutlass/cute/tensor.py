# `cute`'s functions that make tensors, and those that work on them with no atom.
from cutlass.base_dsl.typing import AddressSpace, Boolean
from cutlass.cute.typing import ComposedLayout, Layout, Pointer, Tensor, TensorSSA
import cutlass.cute.core as _core


def make_ptr(dtype, value, mem_space=None, *, assumed_align=None, swizzle_=None):
    """A pointer from an address."""
    space = AddressSpace(mem_space or 0).name
    pointer = (
        value
        if isinstance(value, Pointer)
        else _cute.make_tmem_ptr[dtype](value)
        if space == 'tmem'
        else _pointer_at(value, dtype, space)
    )
    return _pointer_with(pointer, dtype, None if mem_space is None else space, assumed_align or dtype.bytes, swizzle_)


def recast_ptr(ptr, swizzle_=None, dtype=None):
    """The same address with another element type, or under a swizzle of its bytes."""
    return _pointer_with(ptr, dtype, None, None, swizzle_)


def make_tensor(iterator, layout):
    """A view of memory through a layout. With an integer or a tuple in place of the pointer, its elements are coordinates."""
    if not isinstance(layout, (Layout, ComposedLayout)):
        layout = _core.make_layout(layout)
    elif isinstance(layout, ComposedLayout) and layout.is_normal:
        layout = layout.outer
    return _cute.make_tensor(
        iterator if _is_unknown(iterator) or not _core.is_int_tuple(iterator) else _counter(iterator), layout
    )


def make_identity_tensor(shape):
    return _cute.make_identity_tensor(shape)


def make_rmem_tensor(layout_or_shape, dtype):
    """An array in registers."""
    layout = (
        layout_or_shape if isinstance(layout_or_shape, (Layout, ComposedLayout)) else _core.make_layout(layout_or_shape)
    )
    return _in_registers(_cute.make_tensor[dtype](layout))


make_fragment = make_rmem_tensor


def make_rmem_tensor_like(src, dtype=None):
    """A compact array in registers, with the shape and the stride order of the tensor."""
    is_data = isinstance(src, Tensor) and isinstance(src.iterator, Pointer)
    if dtype is None and not is_data and not isinstance(src, TensorSSA):
        raise ValueError('give it a dtype, since this has no element type')
    layout = (
        _core.make_layout_like(src)
        if is_data or isinstance(src, (Layout, ComposedLayout))
        else _core.make_layout(src.shape)
    )
    return _standing_for(make_rmem_tensor(layout, dtype or src.element_type), src)


def make_fragment_like(src, dtype=None):
    if not isinstance(src, (Layout, ComposedLayout)):
        return make_rmem_tensor_like(src, dtype)
    layout = _cute.make_fragment_like(src)
    return layout if dtype is None else make_rmem_tensor(layout, dtype)


def recast_tensor(src, dtype, swizzle_=None):
    """The same memory as elements of another type."""
    made = _cute.recast[dtype](src)
    # As recast_ptr does, it drops the pointer's swizzle.
    if _is_unknown(made) or _pointer_parts(made.iterator)[3] is None:
        return made
    return make_tensor(recast_ptr(made.iterator), made.layout)


def domain_offset(coord, tensor):
    """The same layout, from the element at that coordinate on."""
    if _is_unknown(tensor) or not isinstance(tensor.layout, ComposedLayout):
        return _cute.domain_offset(coord, tensor)
    return _cute.make_tensor(tensor.iterator + _core.crd2idx(coord, tensor.layout), tensor.layout)


def _is_shared(tensor):
    return (
        not _is_unknown(tensor)
        and isinstance(tensor, Tensor)
        and isinstance(tensor.iterator, Pointer)
        and _pointer_parts(tensor.iterator)[1] == 'smem'
    )


def local_tile(input, tiler, coord, proj=None):
    if (
        proj is None
        and _is_shared(input)
        and not _is_unknown(coord)
        and isinstance(coord, tuple)
        and any(map(_is_unknown, coord))
    ):
        # A subscript keeps what is known of an unknown index, such as the stage of a ring.
        rest = tuple([c for c in coord if _is_unknown(c) or c is None])
        tiles = local_tile(input, tiler, tuple([None if _is_unknown(c) else c for c in coord]))
        if isinstance(tiler, tuple) and len(coord) == len(tiler) and not _is_unknown(tiles):
            return tiles[(None,) * len(tiler) + rest + (None,) * (_core.rank(tiles) - len(tiler) - len(rest))]
    if proj is None and not _is_unknown(tiler) and isinstance(tiler, tuple) and len(tiler) == 1:
        # C++ keeps a tile of one mode wrapped in a mode of its own, and the DSL does not.
        tile = _cute.local_tile(input, tiler, coord)
        return tile if _is_unknown(tile) else tile[((None,),) + (None,) * (_core.rank(tile) - 1)]
    if proj is None:
        return _cute.local_tile(input, tiler, coord)
    # The coordinate may go on past the modes that the projection has.
    if isinstance(coord, tuple) and len(coord) > len(proj):
        return _cute.local_tile(
            input, _cute.dice(proj, tiler), _cute.dice(proj, coord[: len(proj)]) + coord[len(proj) :]
        )
    return _cute.local_tile(input, tiler, coord, proj)


def local_partition(target, tiler, index, proj=1):
    return (
        _cute.local_partition(target, tiler, index, proj)
        if isinstance(proj, tuple)
        else _cute.local_partition(target, tiler, index)
    )


def _held(values):
    if not isinstance(values, TensorSSA):
        return values
    registers = make_rmem_tensor(values.shape, values.dtype)
    _store(registers, values)
    return registers


def printf(*args, end='\n'):
    """Prints at run time. {} stands for any value."""
    if not args:
        raise ValueError('it needs something to print')
    if _is_unknown(args[0]) or not isinstance(args[0], str):
        args = (', '.join(['{}'] * len(args)), *args)
    _printf(args[0] + end, args[1:])


def print_tensor(tensor, *, verbose=False):
    """Prints a tensor's elements at run time."""
    _print_tensor(_held(tensor), bool(verbose))


def full(shape, fill_value, dtype):
    """A TensorSSA of one value."""
    if not _is_static(shape):
        raise ValueError(f'the shape {_core.pretty_str(shape)} must be static')
    return _vector((fill_value,) * _core.size(shape), shape, dtype)


def full_like(a, fill_value, dtype=None):
    return full(a.shape, fill_value, dtype or a.dtype)


def zeros_like(a, dtype=None):
    return full_like(a, 0, dtype)


def ones_like(a, dtype=None):
    return full_like(a, 1, dtype)


empty_like = zeros_like


def _values(x):
    if not isinstance(x, TensorSSA):
        raise TypeError('it takes a TensorSSA. Write tensor.load()')
    return x


def where(cond, x, y):
    """x where the condition holds and y elsewhere, element by element."""
    x, y = _as_numeric(x), _as_numeric(y)
    if isinstance(x, Tensor) or isinstance(y, Tensor) or not (isinstance(x, TensorSSA) or isinstance(y, TensorSSA)):
        raise TypeError('x or y must be a TensorSSA, and neither may be a tensor. Write tensor.load()')
    if _values(cond).dtype is not Boolean:
        raise ValueError(f'the condition must be Boolean, and is {cond.dtype}. Compare it with something')
    if x.dtype is not y.dtype:
        raise ValueError(f'x is {x.dtype} and y is {y.dtype}. Convert one with .to()')
    return _where(cond, x, y)


def any_(x):
    """Whether any element is not zero."""
    return _fold('OR', Boolean(False), tuple(_values(x) != 0))


def all_(x):
    """Whether no element is zero."""
    return _fold('AND', Boolean(True), tuple(_values(x) != 0))


def _require_same_width(src, dst):
    if (
        src.dtype is not dst.dtype
        and isinstance(src.iterator, Pointer)
        and isinstance(dst.iterator, Pointer)
        and src.dtype.bytes != dst.dtype.bytes
    ):
        raise TypeError(
            f'the source is {src.dtype} and the destination {dst.dtype}. A copy converts nothing: write dst.store(src.load().to(cutlass.{dst.dtype}))'
        )


def basic_copy(src, dst):
    """Copies one element at a time."""
    _require_same_width(src, dst)
    _device.copy(_find_operation('AutoVectorizingCopyWithAssumedAlignment', 8), src, dst)


def basic_copy_if(pred, src, dst):
    """Copies the elements whose predicate holds, one at a time."""
    _require_same_width(src, dst)
    _device.copy_if(_held(pred), src, dst)


def autovec_copy(src, dst, *, l1c_evict_priority=None):
    """Copies with the widest vectors that the layouts and the pointers' alignments allow."""
    _require_same_width(src, dst)
    if not _is_static((src.shape, dst.shape)):
        raise ValueError(
            f'the shapes {_core.pretty_str(src.shape)} and {_core.pretty_str(dst.shape)} must be static. Use cute.basic_copy'
        )
    elements = _cute.gcd(_max_alignment(src.layout), _max_alignment(dst.layout))
    bits = _cute.gcd(elements * src.dtype.width, 8 * src.iterator.max_alignment, 8 * dst.iterator.max_alignment, 128)
    _device.copy(_find_operation('AutoVectorizingCopyWithAssumedAlignment', max(bits, 8)), src, dst)


_Tensor = Tensor


def __getattr__(name):
    import cutlass.cute as package

    return getattr(package, name, NotImplemented)
