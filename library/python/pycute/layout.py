from pycute.int_tuple import *
from pycute.int_tuple import _require


class LayoutBase:
    def __iter__(self):
        return iter([self[i] for i in range(len(self))])


def is_layout(x):
    return isinstance(x, LayoutBase)


class Layout(LayoutBase):
    def __init__(self, _shape, _stride=None):
        self.shape, self.stride = _shape, prefix_product(_shape) if _stride is None else _stride
        # Pictures draw this.
        if _is_positive(_shape) and all(map(is_int, flatten(self.stride))) and _cute.congruent(_shape, self.stride):
            self.__value__ = _cute.make_layout(_shape, self.stride)

    def __eq__(self, other):
        return (self.shape, self.stride) == (other.shape, other.stride)

    def __len__(self):
        return len(self.shape) if is_tuple(self.shape) else 1

    def __getitem__(self, i):
        _require(is_tuple(self.shape) or i == 0, f'{self} has no mode {i}')
        return Layout(self.shape[i], self.stride[i]) if is_tuple(self.shape) else self

    def __call__(self, *args):
        kept, offset = slice_and_offset(args[0] if len(args) == 1 else args, self)
        return kept if has_none(args) else offset

    def size(self):
        return product(self.shape)

    def cosize(self):
        return crd2idx(self.size() - 1, self.shape, self.stride) + 1

    def __str__(self):
        return f'{self.shape}:{self.stride}'

    def __repr__(self):
        return f'Layout({self.shape},{self.stride})'


def make_layout(*layouts):
    modes = layouts if is_layout(layouts[0]) else tuple(layouts[0])
    return Layout(tuple([mode.shape for mode in modes]), tuple([mode.stride for mode in modes]))


def size(layout):
    return layout.size() if is_layout(layout) else product(layout)


def cosize(layout):
    return layout.cosize()


def slice_and_offset(crd, layout):
    return Layout(slice_(crd, layout.shape), slice_(crd, layout.stride)), crd2idx(crd, layout.shape, layout.stride)


def _pairs(layout):
    """(extent, stride) for each of its leaves."""
    return list(zip(flatten(layout.shape), flatten(layout.stride)))


def _from_pairs(pairs):
    return Layout(*pairs[0]) if len(pairs) == 1 else Layout(*zip(*pairs))


def _merged(pairs):
    runs = []
    for extent, step in [pair for pair in pairs if pair[0] != 1]:
        if runs and product(runs[-1]) == step:
            runs[-1] = (runs[-1][0] * extent, runs[-1][1])
        else:
            runs.append((extent, step))
    return runs or [(1, 0)]


def _by_mode(f, layout, tiler):
    _require(len(tiler) <= len(layout), f'{layout} has fewer than {len(tiler)} modes')
    return [f(mode, entry) for mode, entry in zip(layout, tiler)], list(layout)[len(tiler) :]


def _through(f):
    """Extends an operation on two layouts to tilers."""

    def operation(layoutA, layoutB):
        if is_tuple(layoutB):
            return make_layout(sum(_by_mode(operation, layoutA, layoutB), []))
        return layoutA if layoutB is None else f(layoutA, Layout(layoutB) if is_int(layoutB) else layoutB)

    return operation


def _simplifying(keeps):
    def simplify(layout, profile=None):
        if is_tuple(profile):
            return make_layout(sum(_by_mode(simplify, layout, profile), []))
        return _from_pairs(_merged([pair for pair in _pairs(layout) if keeps(pair[1])]))

    return simplify


coalesce, filter = _simplifying(lambda stride: True), _simplifying(lambda stride: stride != 0)


@_through
def composition(a, b):
    if is_tuple(b.shape):
        return make_layout([composition(a, mode) for mode in b])
    if b.stride == 0:
        return Layout(b.shape, 0)
    *inner, (_, last) = _merged(_pairs(a))
    wanted, skip, taken = b.shape, b.stride, []
    for extent, step in inner:
        _require(extent % skip == 0 or skip % extent == 0, f'the stride of {b} does not fit the extent {extent} of {a}')
        count = min(wanted, extent // skip or 1)
        taken += [(count, skip * step)] * (count != 1)
        wanted, skip = wanted // count, shape_div(skip, extent)
    return _from_pairs(taken if taken and wanted == 1 else taken + [(wanted, skip * last)])


def complement(layout, max_idx=1):
    if is_int(layout):
        return complement(Layout(layout))
    covered, gaps = 1, []
    for step, extent in sorted([(step, extent) for extent, step in _pairs(layout) if step != 0 and extent != 1]):
        _require(covered <= extent * step, f'{layout} is not injective')
        gaps.append((step // covered, covered))
        covered = extent * step
    return _from_pairs(_merged(gaps + [(-(-max_idx // covered), covered)]))


def right_inverse(layout):
    if not is_layout(layout):
        return None if layout is None else Layout(layout)
    places = prefix_product(flatten(layout.shape))
    found = []
    for step, extent, place in sorted([(step, n, place) for (n, step), place in zip(_pairs(layout), places) if n != 1]):
        if step != product(tuple([n for n, _ in found])):
            break
        found.append((extent, place))
    return _from_pairs(_merged(found))


def left_inverse(layout):
    return right_inverse(make_layout(layout, complement(layout)) if is_layout(layout) else layout)


@_through
def logical_divide(a, b):
    return composition(a, make_layout(b, complement(b, size(a))))


_product = _through(lambda a, b: make_layout(a, composition(complement(a, size(a) * cosize(b)), b)))


def logical_product(layoutA, layoutB):
    if is_tuple(layoutB):
        return make_layout(sum(_by_mode(logical_product, layoutA, layoutB), []))
    # pycute divides where the tiler is an integer.
    return (logical_divide if is_int(layoutB) else _product)(layoutA, layoutB)


def hier_unzip(splitter, layoutA, layoutB):
    if not is_tuple(layoutB):
        return make_layout(Layout(1, 0), layoutA) if layoutB is None else splitter(layoutA, layoutB)
    halves, others = _by_mode(lambda mode, entry: hier_unzip(splitter, mode, entry), layoutA, layoutB)
    return make_layout(make_layout([half[0] for half in halves]), make_layout([half[1] for half in halves] + others))


def _regrouped(splitter):
    def zipped(layoutA, layoutB):
        return hier_unzip(splitter, layoutA, layoutB)

    def tiled(layoutA, layoutB):
        tile, rest = zipped(layoutA, layoutB)
        return make_layout(tile, *rest)

    return zipped, tiled


zipped_divide, tiled_divide = _regrouped(logical_divide)
zipped_product, tiled_product = _regrouped(logical_product)
