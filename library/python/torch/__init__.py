# `torch`, as far as scripts use it to make the arguments of kernels and to check their results.
from collections import namedtuple as _namedtuple
from contextlib import nullcontext as _nullcontext
from cutlass.base_dsl.typing import Boolean as _Boolean, Float4E2M1FN as _Float4, Float32 as _Float32, Int64 as _Int64
from arrays import Array as _Array, DataType as dtype, are_close as _are_close, einsum, sizes as _sizes
import arrays as _arrays
import builtins as _python

__version__, inf, nan = '2.8.0', _python.float('inf'), _python.float('nan')
_TYPES, _NAMED = _arrays.data_types('torch')
_NAMED['float4_e2m1fn_x2'] = _TYPES[_pair_of_nibbles()] = dtype('torch', 'float4_e2m1fn_x2', _pair_of_nibbles())
contiguous_format, preserve_format = 'contiguous', 'preserve'


class device:
    def __init__(self, type, index=None):
        self.type, self.index = ('cuda', type) if isinstance(type, _python.int) else (str(type).split(':')[0], index)

    def __str__(self):
        return 'cpu' if self.type == 'cpu' else f'{self.type}:{self.index or 0}'

    def __eq__(self, other):
        return isinstance(other, device) and self.type == other.type

    def __hash__(self):
        return hash(self.type)


class Size:
    def __init__(self, items):
        self.__value__ = tuple(items)

    def numel(self):
        return _cute.product(self.__value__)

    def __repr__(self):
        return f'torch.Size({list(self.__value__)})'


_Limits = _namedtuple('Limits', 'min max bits')
_Extremes = _namedtuple('Extremes', 'values indices')


def _is_cuda(place):
    return None if place is None else device(place).type == 'cuda'


def _order(memory_format):
    return 'C' if memory_format == contiguous_format else 'K'


def _type(dtype, default=_Float32):
    return default if dtype is None else dtype._type


class Tensor(_Array):
    def _types(self):
        return _TYPES

    is_cuda = property(lambda self: self._on_device)
    device = property(lambda self: device('cuda' if self._on_device else 'cpu'))
    mT = property(lambda self: self.transpose(-1, -2))
    data = property(lambda self: self)
    requires_grad = False

    def size(self, dim=None):
        return Size(self.shape) if dim is None else self.shape[dim]

    def stride(self, dim=None):
        return self._strides if dim is None else self._strides[dim]

    def dim(self):
        return self.ndim

    def dim_order(self):
        return tuple(self._order())

    def numel(self):
        return _arrays.prod(self.shape)

    def element_size(self):
        return self._type.bytes

    def data_ptr(self):
        return _python.int(self._pointer.toint())

    def is_contiguous(self):
        return self._is_packed()

    def is_floating_point(self):
        return self._type.is_float

    def contiguous(self, **how):
        return self._packed()

    def clone(self, memory_format=None, **how):
        return self._copy(order=_order(memory_format))

    def new_empty(self, *shape, dtype=None, device=None, **how):
        return empty(*shape, dtype=dtype or self.dtype, device=device or self.device, **how)

    def new_zeros(self, *shape, dtype=None, device=None, **how):
        return zeros(*shape, dtype=dtype or self.dtype, device=device or self.device, **how)

    def new_full(self, size, fill_value, **how):
        return self.new_empty(size, **how).fill_(fill_value)

    def new_ones(self, *shape, **how):
        return self.new_empty(*shape, **how).fill_(1)

    def requires_grad_(self, requires_grad=True):
        return self

    def detach(self):
        return self

    def cuda(self, *args, **how):
        return self.to('cuda')

    def cpu(self):
        return self.to('cpu')

    def permute(self, *dims):
        return self._permuted(_sizes(dims))

    def t(self):
        return self.T

    def unsqueeze(self, dim):
        return self[(slice(None),) * (dim % (self.ndim + 1)) + (None,)]

    def as_strided(self, size, stride, storage_offset=0):
        return self._view(size, stride, storage_offset)

    def narrow(self, dim, start, length):
        return self[(slice(None),) * self._axis(dim) + (slice(start, start + length),)]

    def expand_as(self, other):
        return self.expand(other.shape)

    def view_as(self, other):
        return self.view(other.shape)

    def type_as(self, other):
        return self.to(other.dtype)

    def copy_(self, src, **how):
        return self._assign(src)

    def fill_(self, value):
        return self._assign(value)

    def zero_(self):
        return self._assign(0)

    def random_(self, low=2, high=None, **how):
        return self._generate('integers', *((0, low) if high is None else (low, high)))

    def uniform_(self, a=0, b=1, **how):
        return self._generate('uniform', a, b)

    def normal_(self, mean=0, std=1, **how):
        return self._generate('normal', mean, std)

    def amax(self, dim=None, keepdim=False):
        return self._reduce('maximum', dim, keepdim)

    def amin(self, dim=None, keepdim=False):
        return self._reduce('minimum', dim, keepdim)

    def max(self, dim=None, keepdim=False):
        return (
            self.amax()
            if dim is None
            else _Extremes(self.amax(dim, keepdim), _unknown('the indices of a maximum are not followed'))
        )

    def min(self, dim=None, keepdim=False):
        return (
            self.amin()
            if dim is None
            else _Extremes(self.amin(dim, keepdim), _unknown('the indices of a minimum are not followed'))
        )

    def __and__(self, other):
        return self._apply('and', other, self._type)

    def __or__(self, other):
        return self._apply('or', other, self._type)

    def cumsum(self, dim, dtype=None):
        made = self._copy(_type(dtype, None if self._type.is_float else _Int64))
        for i in range(1, self.shape[dim]):
            made.narrow(dim, i, 1).add_(made.narrow(dim, i - 1, 1))
        return made

    def relu(self):
        return self._apply('maximum', 0)

    def clamp(self, min=-inf, max=inf):
        return self._apply('maximum', min, self._type)._apply('minimum', max, self._type)

    def softmax(self, dim):
        powers = (self - self.amax(dim, True)).exp()
        return powers / powers.sum(dim, True)

    def numpy(self):
        import numpy

        return numpy.ndarray(self._pointer, self.shape, self._strides)

    def to(self, *args, dtype=None, device=None, **how):
        for arg in args:
            dtype, device = (
                (arg, device)
                if isinstance(arg, _arrays.DataType)
                else (arg.dtype, arg.device)
                if isinstance(arg, Tensor)
                else (dtype, arg)
            )
        type, on_device = _type(dtype, self._type), self._on_device if device is None else _is_cuda(device)
        return self if type is self._type and on_device == self._on_device else self._copy(type, on_device)

    def transpose(self, dim0, dim1):
        axes = list(range(self.ndim))
        axes[dim0], axes[dim1] = axes[dim1], axes[dim0]
        return self._permuted(axes)

    def expand(self, *shape):
        shape = _sizes(shape)
        shape = tuple([self.shape[i - len(shape)] if n == -1 else n for i, n in enumerate(shape)])
        return self._view(shape, self._over(shape)[1])

    def view(self, *shape, dtype=None):
        if dtype is None and not isinstance(shape[0], _arrays.DataType):
            made = self.reshape(*shape)
            if self._strides_as(made.shape) is None:
                raise RuntimeError(f'the strides {self._strides} allow no view of the shape {made.shape}. Use reshape')
            return made
        old, new = self._type.bytes, (dtype or shape[0]).itemsize
        pointer = _pointer_with(self._pointer, (dtype or shape[0])._type, None, None, None)
        return (
            Tensor(pointer, self.shape, self._strides)
            if old == new
            else Tensor(
                pointer,
                (*self.shape[:-1], self.shape[-1] * old // new),
                (*[by * old // new for by in self._strides[:-1]], 1),
            )
        )

    def __dlpack__(self, **how):
        # torch gives every axis of extent 1 a stride of 1.
        strides = tuple([1 if n < 2 else by for n, by in zip(self.shape, self._strides)])
        if self._type is not _pair_of_nibbles():
            return self._pointer, self.shape, strides
        # The DSL counts the two 4-bit numbers of each byte, along the contiguous axis.
        packed = _python.max(range(self.ndim), key=lambda i: (strides[i] == 1, self.shape[i]))
        shape, strides = zip(
            *[(2 * n, by) if i == packed else (n, 2 * by) for i, (n, by) in enumerate(zip(self.shape, strides))]
        )
        return _pointer_with(self._pointer, _Float4, None, None, None), shape, strides

    def __repr__(self):
        items = _arrays.shown_items(self)
        if any(map(_is_unknown, items)):
            return f'tensor({_unknowable("")})'
        sizes = [_python.abs(item) for item in items if item != 0 and _python.abs(item) < inf]
        is_spread = sizes and (_python.max(sizes) > 1e8 or _python.max(sizes) / _python.min(sizes) > 1000)
        is_whole = all(item % 1 == 0 for item in sizes)

        def cell(x):
            return (
                str(x)
                if not self._type.is_float or not _python.abs(x) < inf
                else f'{x:.4e}'
                if is_spread or not is_whole and _python.min(sizes) < 1e-4
                else f'{x:.0f}.'
                if is_whole
                else f'{x:.4f}'
            )

        width = _python.max([len(cell(item)) for item in items], default=0)
        notes = [", device='cuda:0'"] * self._on_device + [f', dtype={self.dtype}'] * (
            self._type not in (_Float32, _Int64, _Boolean)
        )
        return _arrays.shown(self, 'tensor(', ''.join(notes) + ')', lambda x: cell(x).rjust(width))


for _name, _dsl in dict(
    float='float32', double='float64', half='float16', bfloat16='bfloat16', int='int32', long='int64', bool='bool'
).items():
    setattr(Tensor, _name, lambda self, name=_dsl: self.to(_NAMED[name]))
for _name in 'abs exp exp2 log log2 sqrt rsqrt sin cos tanh erf floor ceil'.split():
    setattr(Tensor, _name, lambda self, op=_name: self._apply(op))
for _name, _op in dict(
    add='add', sub='sub', mul='mul', div='truediv', pow='pow', maximum='maximum', minimum='minimum'
).items():
    setattr(Tensor, _name, lambda self, other, op=_op: self._apply(op, other))
    setattr(Tensor, _name + '_', lambda self, other, op=_op: self._assign(self._apply(op, other)))
Tensor.matmul = Tensor.mm = Tensor.bmm = _Array.__matmul__


def empty(*shape, size=None, dtype=None, device=None, **how):
    return Tensor._new(_sizes(shape or (size,)), _type(dtype), _is_cuda(device) or False)


def zeros(*shape, size=None, dtype=None, device=None, **how):
    return Tensor._new(_sizes(shape or (size,)), _type(dtype), _is_cuda(device) or False, zeroed=True)


def ones(*shape, **how):
    return empty(*shape, **how).fill_(1)


def rand(*shape, **how):
    return empty(*shape, **how).uniform_()


def randn(*shape, **how):
    return empty(*shape, **how).normal_()


def full(size, fill_value, *, dtype=None, **how):
    return empty(size, dtype=dtype or _TYPES[Tensor._type_for(fill_value)], **how).fill_(fill_value)


def empty_strided(size, stride, **how):
    return empty(1 + _python.sum((n - 1) * by for n, by in zip(size, stride)), **how).as_strided(size, stride)


def empty_like(input, *, dtype=None, device=None, memory_format=None, **how):
    return input._like(_type(dtype, None), _is_cuda(device), False, _order(memory_format))


def zeros_like(input, *, dtype=None, device=None, memory_format=None, **how):
    return input._like(_type(dtype, None), _is_cuda(device), True, _order(memory_format))


def ones_like(input, **how):
    return empty_like(input, **how).fill_(1)


def full_like(input, fill_value, **how):
    return empty_like(input, **how).fill_(fill_value)


def rand_like(input, **how):
    return empty_like(input, **how).uniform_()


def randn_like(input, **how):
    return empty_like(input, **how).normal_()


def tensor(data, *, dtype=None, device=None, **how):
    return Tensor._from(data, _type(dtype, None), _is_cuda(device) or False)


def from_numpy(array):
    return Tensor(array._pointer, array.shape, array._strides)


as_tensor, from_dlpack = tensor, from_numpy


def randint(*args, low=0, high=None, size=None, dtype=None, **how):
    args = list(args)
    size = args.pop() if size is None else size
    high = args.pop() if high is None else high
    return empty(size, dtype=dtype or _NAMED['int64'], **how).random_(args[0] if args else low, high)


def arange(start, end=None, step=1, *, dtype=None, **how):
    start, end = (0, start) if end is None else (start, end)
    dtype = dtype or _NAMED['int64' if all(isinstance(n, _python.int) for n in (start, end, step)) else 'float32']
    return empty(_python.int(-((start - end) // step)), dtype=dtype, **how)._generate('steps', start, step)


def eye(n, **how):
    made = zeros(n, n, **how)
    made.as_strided((n,), (n + 1,)).fill_(1)
    return made


def cat(tensors, dim=0):
    first, at = tensors[0], 0
    made = Tensor._new(
        tuple(
            [
                _python.sum(x.shape[i] for x in tensors) if i == first._axis(dim) else n
                for i, n in enumerate(first.shape)
            ]
        ),
        first._type,
        first._on_device,
    )
    for x in tensors:
        made.narrow(dim, at, x.shape[dim]).copy_(x)
        at += x.shape[dim]
    return made


def where(condition, input, other):
    model = input if isinstance(input, Tensor) else other
    type = model._type if isinstance(model, Tensor) else tensor([input, other])._type
    return tensor(input)._apply('kept', condition, type) + tensor(other)._apply('kept', condition == 0, type)


def multinomial(input, num_samples, replacement=False, **how):
    if not replacement or input.ndim != 1:
        return _unknown('torch.multinomial is followed only for one row, with replacement')
    return (rand(num_samples, 1) * input.sum() >= input.cumsum(0)[:-1]).sum(1)


def bincount(input, minlength=0):
    most = input.max().item()
    return (input[:, None] == arange(minlength if _is_unknown(most) else _python.max(minlength, most + 1))).sum(0)


def stack(tensors, dim=0):
    return cat([x.unsqueeze(dim) for x in tensors], dim)


def allclose(input, other, rtol=1e-5, atol=1e-8, **how):
    return _are_close(input, other, rtol, atol)


def equal(input, other):
    return _are_close(input, other, 0, 0, broadcasts=False)


def is_tensor(value):
    return isinstance(value, Tensor)


def manual_seed(seed):
    pass


def set_printoptions(**how):
    pass


class no_grad(_nullcontext):
    def __call__(self, f):
        return f


inference_mode = no_grad


def compile(model=None, **how):
    return compile if model is None else model


def iinfo(dtype):
    return _Limits(dtype._type.min, dtype._type.max, dtype._type.width)


def __getattr__(name):
    if name in _NAMED:
        return _NAMED[name]
    if hasattr(Tensor, name):
        return lambda input, *args, **named: getattr(input, name)(*args, **named)
    return _unknown(f'torch.{name} is not followed')
