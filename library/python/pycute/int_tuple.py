# pycute's tuples. It checks less than CuTe does, and its results are kept where the two differ.
from math import prod as _prod

Integer = int


def is_int(x):
    return isinstance(x, int)


def is_tuple(x):
    return isinstance(x, tuple)


def _require(holds, what):
    if not holds:
        raise AssertionError(what)


def _together(f, *tuples):
    _require(all(is_tuple(each) and len(each) == len(tuples[0]) for each in tuples), f'{tuples} differ in their modes')
    return tuple(map(f, *tuples))


def flatten(t):
    return sum(map(flatten, t), ()) if is_tuple(t) else (t,)


def signum(a):
    return 1 if a > 0 else -1 if a < 0 else 0


def product(a):
    return _prod(flatten(a))


def tuple_max(a):
    return max(flatten(a))


def has_none(a):
    return any(leaf is None for leaf in flatten(a))


def inner_product(a, b):
    return sum(_together(inner_product, a, b)) if is_tuple(a) or is_tuple(b) else a * b


def elem_scale(a, b):
    return _together(elem_scale, a, b) if is_tuple(a) else a * product(b)


def shape_div(a, b):
    if is_tuple(a) and is_tuple(b):
        return _together(shape_div, a, b)
    if is_tuple(a):
        left = [b]
        for mode in a:
            left.append(shape_div(left[-1], product(mode)))
        return tuple(map(shape_div, a, left))
    by = product(b)
    _require(a % by == 0 or by % a == 0, f'neither of {a} and {by} divides the other')
    return -(-a // by)


def prefix_product(a, init=1):
    if is_tuple(init):
        return _together(prefix_product, a, init)
    return tuple([prefix_product(mode, init * product(a[:i])) for i, mode in enumerate(a)]) if is_tuple(a) else init


def idx2crd(idx, shape, stride=None):
    stride = prefix_product(shape) if stride is None else stride
    if is_tuple(idx):
        return _together(idx2crd, idx, shape, stride)
    return _together(lambda *mode: idx2crd(idx, *mode), shape, stride) if is_tuple(shape) else idx // stride % shape


def crd2idx(crd, shape, stride=None):
    stride = prefix_product(shape) if stride is None else stride
    if is_tuple(crd):
        return sum(_together(crd2idx, crd, shape, stride))
    index, total = crd or 0, 0
    extents, steps = flatten(shape), flatten(stride)
    for extent, step in zip(extents[:-1], steps):
        index, digit = divmod(index, extent)
        total += digit * step
    return total + index * steps[-1]


def crd2crd(crd, dst_shape, src_shape=None):
    if is_tuple(dst_shape):
        return _together(crd2crd, crd, dst_shape) if is_tuple(crd) else idx2crd(crd, dst_shape)
    _require(src_shape is not None if is_tuple(crd) else crd < dst_shape, f'{crd} does not fit {dst_shape}')
    return crd2idx(crd, src_shape) if is_tuple(crd) else crd


def slice_(crd, trg):
    return sum(_together(slice_, crd, trg), ()) if is_tuple(crd) else (trg,) * (crd is None)
