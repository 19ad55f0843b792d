# `cute`'s functions on tuples and layouts. Each binds the DSL's spelling to one of the runtime's.
from cutlass.base_dsl.typing import Boolean, Int16, Int32, Integer
from cutlass.cute.typing import ComposedLayout, Layout, ScaledBasis, Swizzle, Tensor, TensorSSA, _under


def _modes(mode):
    return () if mode is None else tuple(mode) if isinstance(mode, (tuple, list)) else (mode,)


def _still_composed(given, result):
    # C++ drops a swizzle of no bits, and the DSL keeps it.
    return (
        make_composed_layout(given.inner, 0, result)
        if isinstance(given, ComposedLayout) and isinstance(result, Layout)
        else result
    )


def _require_extents(shape):
    if isinstance(shape, tuple):
        for mode in shape:
            _require_extents(mode)
    elif not isinstance(shape, (int, Integer)):
        raise TypeError(f'a shape is an integer or a tuple of them, and this has {shape!r}')
    elif isinstance(shape, int) and shape < 1:
        raise ValueError(f'every extent must be at least 1, and one is {shape}')


def is_integer(a):
    return isinstance(a, (int, Integer))


def is_int_tuple(a):
    return all(map(is_int_tuple, a)) if isinstance(a, tuple) else is_integer(a)


def is_static(x):
    """Whether all of it is known when compiling."""
    return _is_static(x)


def has_underscore(a):
    return any(map(has_underscore, a)) if isinstance(a, tuple) else a is None


def pretty_str(x):
    """The value in CuTe's notation: tuples have no spaces, and None is _."""
    return f'({",".join(map(pretty_str, x))})' if isinstance(x, tuple) else '_' if x is None else str(x)


def E(mode):
    """The basis stride 1@mode."""
    return ScaledBasis(1, mode) if _modes(mode) else 1


def basis_value(e):
    return _cute.basis_value(e)


def basis_get(basis, t):
    return get(t, basis.mode) if isinstance(basis, ScaledBasis) else t


def get_divisibility(x):
    return _divisor_of(x)


def assume(src, divby=None):
    """Promises that a run-time integer is a multiple of divby."""
    if divby is None:
        return src
    if not isinstance(src, int):
        return _assumed(src, type(src), divby)
    if src % divby != 0:
        raise ValueError(f'{src} is not a multiple of {divby}')
    return src


def make_layout(shape, *, stride=None):
    if isinstance(shape, (tuple, list)) and shape and isinstance(shape[0], Layout):
        return _cute.make_layout(*shape)
    if not _is_positive(shape):
        _require_extents(_plain(shape))
    return _cute.make_layout(shape) if stride is None else _cute.make_layout(shape, stride)


def make_ordered_layout(shape, order):
    return _cute.make_ordered_layout(shape, order)


def make_identity_layout(shape):
    return _cute.make_identity_layout(shape)


def make_layout_like(input):
    return _cute.make_layout_like(get_nonswizzle_portion(_cute.layout(input)))


def make_swizzle(b, m, s):
    """XORs b bits of an offset into those s places lower, and leaves the lowest m bits alone."""
    return _swizzle(0, 4, 3) if b == 0 else _swizzle(b, m, s)


class _ComposedWithFunction:
    def __init__(self, inner, offset, outer):
        self.inner, self.offset, self.outer, self.shape = inner, offset, outer, outer.shape

    def __call__(self, coord):
        return self.inner(transform_leaf(lambda a, b: a + b, self.offset, self.outer(coord)))

    def __str__(self):
        return f'({self.inner} o {self.offset} o {self.outer})'


def make_composed_layout(inner, offset, outer):
    """The layout that maps c to inner(offset + outer(c)). Usually inner is a swizzle."""
    if not isinstance(outer, Layout):
        raise TypeError(f'the last argument must be a plain layout, and is {outer}')
    return (
        _cute.make_composed_layout(inner, offset, outer)
        if isinstance(inner, (Layout, Swizzle))
        else _ComposedWithFunction(inner, offset, outer)
    )


def make_layout_tv(thr_layout, val_layout):
    """The tile that the threads cover with their values, and the layout from (thread, value) to an index into it."""
    owners = raked_product(thr_layout, val_layout)
    return product_each(owners.shape), composition(
        right_inverse(owners), make_layout((size(thr_layout), size(val_layout)))
    )


def make_layout_image_mask(lay, coord, mode):
    """One bit for each result of the layout along one mode, with the others fixed at the coordinate."""
    along, offset = slice_and_offset(tuple(None if i == mode else c for i, c in enumerate(coord)), lay)
    return Int16(Int32(sum({1 << along(i) for i in range(size(along))})) << offset)


def size(a, mode=None):
    if _is_instance(a):
        a = getattr(a, '_tiled', a) if _plain(a) is not a else a.shape
    elif isinstance(a, TensorSSA):
        a = a.shape
    return _cute.size(a) if mode is None else _cute.size[_modes(mode)](a)


def cosize(a, mode=None):
    return _cute.cosize[_modes(mode)](a)


def rank(a, mode=None):
    return _cute.rank[_modes(mode)](getattr(a, 'shape', a))


def depth(a):
    return _cute.depth(getattr(a, 'shape', a))


def shape(input, *, mode=None):
    return _cute.shape[_modes(mode)](getattr(input, 'shape', input))


def size_in_bytes(dtype, layout):
    """The bytes that a tensor of this type and layout spans."""
    if layout is None:
        return 0
    if isinstance(layout, ComposedLayout):
        layout = layout.outer if isinstance(layout.inner, Swizzle) else layout.inner
    return ceil_div(cosize(layout) * dtype.width, 8)


def get(input, mode=None):
    return _under(input, _cute.get[_modes(mode)]) if _modes(mode) else input


def select(input, mode=None):
    return _under(input, _cute.select[tuple(i + rank(input) if i < 0 else i for i in _modes(mode))])


def front(input):
    return front(get(input, [0])) if depth(input) > 0 else input


def is_major(mode, stride):
    first = front(get(stride, [mode]))
    return isinstance(first, int) and first == 1


def group_modes(input, begin, end=None):
    modes = rank(input)
    begin, end = (
        max(begin + modes, 0) if begin < 0 else begin,
        modes if end is None else end + modes if end < 0 else end,
    )
    if begin >= end:
        raise ValueError(f'the modes from {begin} up to {end} are none')
    return _cute.group_modes[begin, end](input) if isinstance(input, Tensor) else _under(input, _cute.group[begin, end])


def slice_(src, coord):
    """Keeps the modes at which the coordinate has None."""
    if isinstance(src, Tensor):
        return src[coord]
    if not isinstance(src, ComposedLayout):
        return _cute.slice(coord, src)
    # CuTe refuses a slice whose modes do not line up with the bits of the swizzle.
    checked = _cute.slice(coord, src)
    if _is_unknown(checked):
        return checked
    return make_composed_layout(src.inner, src.offset + crd2idx(coord, src.outer), _cute.slice(coord, src.outer))


def dice(src, dicer):
    return (
        _view(src, dice(src.layout, dicer))
        if isinstance(src, Tensor)
        else _under(src, lambda plain: _cute.dice(dicer, plain))
    )


def slice_and_offset(coord, src):
    return slice_(src, coord), crd2idx(coord, src)


def _extended(add, input, elem, up_to_rank):
    if isinstance(input, Tensor):
        raise TypeError("it takes a tuple or a layout. Pass the tensor's .layout, or use append_ones")
    if not isinstance(input, (Layout, ComposedLayout)):
        input, elem = wrap(input), 1 if elem is None else elem
    elif elem is None:
        elem = make_layout(1)
    return _under(input, lambda plain: add[_modes(up_to_rank)](plain, elem))


def append(input, elem, up_to_rank=None):
    return _extended(_cute.append, input, elem, up_to_rank)


def prepend(input, elem, up_to_rank=None):
    return _extended(_cute.prepend, input, elem, up_to_rank)


def append_ones(t, up_to_rank=None):
    return _view(t, append(t.layout, None, up_to_rank)) if isinstance(t, Tensor) else append(t, None, up_to_rank)


def prepend_ones(t, up_to_rank=None):
    return _view(t, prepend(t.layout, None, up_to_rank)) if isinstance(t, Tensor) else prepend(t, None, up_to_rank)


def repeat_as_tuple(x, n):
    return (x,) * n


def repeat(x, n):
    return x if n == 1 else (x,) * n


def repeat_like(x, target):
    return transform_leaf(lambda _: x, target)


def wrap(x):
    return x if isinstance(x, tuple) else (x,)


def unwrap(x):
    return _cute.unwrap(x)


def flatten(a):
    return _cute.flatten(a)


def flatten_to_tuple(a):
    return _cute.flatten_to_tuple(a)


def tuple_cat(*tuples):
    return tuple(item for each in tuples for item in wrap(each))


def unflatten(sequence, profile):
    items = iter(sequence)
    return transform_leaf(lambda _: next(items), profile)


def transform_leaf(f, *args):
    return tuple([transform_leaf(f, *modes) for modes in zip(*args)]) if isinstance(args[0], tuple) else f(*args)


def transform_apply(*args, f, g):
    return g(*map(f, *map(flatten_to_tuple, args)))


def filter_tuple(*args, f):
    return transform_apply(*args, f=f, g=tuple_cat)


def find_if(t, pred_fn, hierarchical=True):
    """The position of the first leaf for which pred_fn(leaf, position) holds, or None."""

    def leaves(tree, path):
        return (
            [pair for i, mode in enumerate(tree) for pair in leaves(mode, (*path, i))]
            if isinstance(tree, tuple)
            else [(tree, unwrap(path))]
        )

    for leaf, position in leaves(wrap(t), ()):
        if pred_fn(leaf, position):
            return position if hierarchical else wrap(position)[0]


def find(t, x, hierarchical=True):
    return find_if(t, lambda leaf, _: isinstance(leaf, int) and leaf == x, hierarchical)


def leading_dim(shape, stride):
    """The mode whose stride is a static 1, leaving out those whose extent is."""

    def leads(by, position):
        extent = get(shape, position)
        return isinstance(by, int) and by == 1 and not (isinstance(extent, int) and extent == 1)

    return find_if(stride, leads)


def product(a):
    return _cute.product(a)


def product_each(a):
    return a if is_integer(a) else _cute.product_each(a)


def product_like(a, target_profile):
    return _cute.product_like(a, target_profile)


def is_congruent(a, b):
    return bool(_cute.congruent(getattr(a, 'shape', a), getattr(b, 'shape', b)))


def is_weakly_congruent(a, b):
    return bool(_cute.weakly_congruent(getattr(a, 'shape', a), getattr(b, 'shape', b)))


def elem_less(lhs, rhs):
    return Boolean(_cute.elem_less(lhs, rhs))


def shape_div(lhs, rhs):
    return _cute.shape_div(lhs, rhs)


def ceil_div(input, tiler):
    return _cute.ceil_div(input, tiler)


def round_up(a, b):
    return (
        tuple(map(round_up, a, append(b, 1, len(a))))
        if not _is_unknown(a) and isinstance(a, tuple)
        else (a + b - 1) // b * b
    )


def crd2idx(coord, layout):
    if isinstance(layout, ComposedLayout):
        return _as_coordinate(_cute.at(layout, transform_leaf(lambda c: 0 if c is None else c, coord)))
    return _as_coordinate(_cute.crd2idx(coord, layout if isinstance(layout, Layout) else make_layout(layout)))


def idx2crd(idx, shape):
    return _cute.idx2crd(idx, shape)


def increment_coord(coord, shape):
    """The next coordinate, first mode fastest."""
    return idx2crd((crd2idx(coord, shape) + 1) % size(shape), shape)


def coalesce(input, *, target_profile=None):
    return _still_composed(
        input, _cute.coalesce(input, repeat_like(1, target_profile)) if target_profile else _cute.coalesce(input)
    )


def filter(input):
    return _under(input, _cute.filter)


def filter_zeros(input, *, target_profile=None):
    return _cute.filter_zeros(input) if target_profile is None else _cute.filter_zeros(input, target_profile)


def composition(lhs, rhs):
    return _still_composed(lhs, _cute.composition(lhs, rhs))


def complement(input, cotarget):
    return _cute.complement(input, cotarget)


def right_inverse(input):
    return _cute.right_inverse(input)


def left_inverse(input):
    return _cute.left_inverse(input)


def nullspace(layout):
    return _cute.nullspace(layout)


def max_common_layout(a, b):
    return _cute.max_common_layout(a, b)


def max_common_vector(a, b):
    return _cute.max_common_vector(_cute.layout(a), _cute.layout(b))


def logical_divide(target, tiler):
    return _still_composed(target, _cute.logical_divide(target, tiler))


def zipped_divide(target, tiler):
    return _still_composed(target, _cute.zipped_divide(target, tiler))


def _spread(target, tiler, made, first):
    # With a tiler of one mode, C++ leaves each half of the result in a tuple of one, and the DSL spreads those too.
    if not _is_unknown(made) and isinstance(tiler, tuple) and len(tiler) == 1:
        rest = ((None,),) if rank(target) == 1 else (None,) * (rank(made) - 1)
        made = (
            slice_(made, (first, *rest))
            if isinstance(made, Tensor)
            else _under(made, lambda plain: _cute.slice((first, *rest), plain))
        )
    return _still_composed(target, made)


def tiled_divide(target, tiler):
    return _spread(target, tiler, _cute.tiled_divide(target, tiler), None)


def flat_divide(target, tiler):
    return _spread(target, tiler, _cute.flat_divide(target, tiler), (None,))


def logical_product(block, tiler):
    return _still_composed(block, _cute.logical_product(block, tiler))


def zipped_product(block, tiler):
    return _still_composed(block, _cute.zipped_product(block, tiler))


def tiled_product(block, tiler):
    return _still_composed(block, _cute.tiled_product(block, tiler))


def flat_product(block, tiler):
    return _still_composed(block, _cute.flat_product(block, tiler))


def blocked_product(block, tiler):
    return _still_composed(block, _cute.blocked_product(block, tiler))


def raked_product(block, tiler):
    return _still_composed(block, _cute.raked_product(block, tiler))


def tile_to_shape(atom, trg_shape, order):
    return _still_composed(atom, _cute.tile_to_shape(atom, trg_shape, order))


def get_swizzle_portion(layout):
    return _cute.get_swizzle_portion(layout)


def get_nonswizzle_portion(layout):
    return layout.outer if isinstance(layout, ComposedLayout) else layout


def recast_layout(new_type_bits, old_type_bits, src_layout):
    common = _cute.gcd(new_type_bits, old_type_bits)
    narrow = src_layout if old_type_bits == common else _cute.downcast[old_type_bits // common](src_layout)
    return _still_composed(
        src_layout, narrow if new_type_bits == common else _cute.upcast[new_type_bits // common](narrow)
    )


class FastDivmodDivisor:
    def __init__(self, divisor, is_power_of_2=None):
        self.divisor = divisor

    def __rfloordiv__(self, dividend):
        return Int32(dividend) // self.divisor

    def __rmod__(self, dividend):
        return Int32(dividend) % self.divisor

    def __rdivmod__(self, dividend):
        return dividend // self, dividend % self


FastDivmodDivisorV2 = fast_divmod_create_divisor = fast_divmod_create_divisor_v2 = FastDivmodDivisor


def __getattr__(name):
    import cutlass.cute as package

    return getattr(package, name, NotImplemented)


_Layout, _ComposedLayout = Layout, ComposedLayout
