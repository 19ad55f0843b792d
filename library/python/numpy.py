import arrays as _arrays

_TYPES, _NAMED = _arrays.data_types('numpy')

from types import SimpleNamespace as _Namespace
from cutlass.base_dsl.typing import Float64 as _Float64, Int64 as _Int64
from arrays import Array as _Array, are_close as _are_close, einsum, sizes as _sizes
import arrays as _arrays

_placement = _Namespace(on_device=False)
pi, e, inf, nan, newaxis = 3.141592653589793, 2.718281828459045, float('inf'), float('nan'), None


def dtype(given):
    return {float: _NAMED['float64'], int: _NAMED['int64'], bool: _NAMED['bool']}.get(given) or _NAMED.get(given, given)


def _type(given, default=_Float64):
    return default if given is None else dtype(given)._type


class ndarray(_Array):
    _usual_float = _Float64

    def _types(self):
        return _TYPES

    size = property(lambda self: _arrays.prod(self.shape))
    itemsize = property(lambda self: self._type.bytes)
    nbytes = property(lambda self: self.size * self.itemsize)
    strides = property(lambda self: tuple([by * self.itemsize for by in self._strides]))
    data = property(lambda self: _Namespace(ptr=int(self._pointer.toint())))

    def astype(self, dtype, order='K', **how):
        return self._copy(_type(dtype), order=order)

    def copy(self, order='C'):
        return self._copy(order=order)

    def flatten(self):
        return self.copy().ravel()

    def get(self):
        return self._copy(on_device=False)

    def fill(self, value):
        self._assign(value)

    def transpose(self, *axes):
        return self._permuted(_sizes(axes)) if axes else self.T

    def swapaxes(self, a, b):
        return self._permuted([{self._axis(a): b, self._axis(b): a}.get(i, i) for i in range(self.ndim)])

    def max(self, axis=None, keepdims=False):
        return self._reduce('maximum', axis, keepdims)

    def min(self, axis=None, keepdims=False):
        return self._reduce('minimum', axis, keepdims)

    ravel, dot = _Array.flatten, _Array.__matmul__

    def _text(self, open, close):
        items = _arrays.shown_items(self)
        if any(map(_is_unknown, items)):
            return f'{_unknowable("")}'
        if not self._type.is_float:
            return _arrays.shown(self, open, close, lambda x: str(x).rjust(max(len(str(item)) for item in items)))

        def parts(x):
            return (
                f'{round(float(format(x, ".8g" if self._type.width < 64 else ".17g")), 8):.8f}'.rstrip('0').split('.')
                if abs(x) < inf
                else (str(x), '')
            )

        left, right = [max(len(parts(item)[i]) for item in items) for i in (0, 1)]
        return _arrays.shown(self, open, close, lambda x: f'{parts(x)[0]:>{left}}.{parts(x)[1]:{right or ""}}')

    def __str__(self):
        return self._text('', '') if self.ndim else str(self.item())

    def __repr__(self):
        return self._text('array(', ')' if self._type in (_Float64, _Int64) else f', dtype={self.dtype})')


def empty(shape, dtype=None, order='C', zeroed=False):
    shape = _sizes((shape,))
    return ndarray._new(
        shape, _type(dtype), _placement.on_device, range(len(shape))[::-1] if order == 'F' else None, zeroed
    )


def zeros(shape, dtype=None, order='C'):
    return empty(shape, dtype, order, True)


def ones(shape, dtype=None, order='C'):
    return empty(shape, dtype, order)._assign(1)


def full(shape, fill_value, dtype=None, order='C'):
    return empty(shape, dtype or type(fill_value), order)._assign(fill_value)


def empty_like(a, dtype=None):
    return a._like(_type(dtype, None))


def zeros_like(a, dtype=None):
    return a._like(_type(dtype, None), zeroed=True)


def ones_like(a, dtype=None):
    return empty_like(a, dtype)._assign(1)


def array(data, dtype=None, order='K', **how):
    made = ndarray._from(data, _type(dtype, None), _placement.on_device)
    return made if order in ('K', None) else made.copy(order)


def asarray(data, dtype=None):
    return data if isinstance(data, ndarray) and dtype is None else array(data, dtype)


def asnumpy(a):
    return a.get()


def ascontiguousarray(a):
    return a._packed()


def asfortranarray(a):
    return a.T._packed().T


def prod(items):
    return _arrays.prod(items)


def floor(a):
    return a // 1


def argmin(a):
    items = asarray(a).flatten().tolist()
    return items.index(min(items))


def argmax(a):
    return argmin(-asarray(a))


def matmul(a, b):
    return a @ b


def allclose(a, b, rtol=1e-5, atol=1e-8):
    return _are_close(a, b, rtol, atol)


def array_equal(a, b):
    return _are_close(a, b, 0, 0, broadcasts=False)


def arange(start, stop=None, step=1, dtype=None):
    start, stop = (0, start) if stop is None else (start, stop)
    return empty(max(0, int(-((start - stop) // step))), dtype or type(start + stop + step))._generate(
        'steps', start, step
    )


def _random(kind, a, b, shape, dtype=None):
    return empty(shape or (), dtype)._generate(kind, a, b)


random = _Namespace(
    seed=lambda seed=None: None,
    rand=lambda *shape, dtype=None: _random('uniform', 0, 1, shape, dtype),
    randn=lambda *shape, dtype=None: _random('normal', 0, 1, shape, dtype),
    random=lambda size=None, dtype=None: _random('uniform', 0, 1, size, dtype),
    uniform=lambda low=0, high=1, size=None, dtype=None: _random('uniform', low, high, size, dtype),
    normal=lambda loc=0, scale=1, size=None, dtype=None: _random('normal', loc, scale, size, dtype),
    standard_normal=lambda size=None, dtype=None: _random('normal', 0, 1, size, dtype),
    randint=lambda low, high=None, size=None, dtype=int: _random(
        'integers', *((0, low) if high is None else (low, high)), size, dtype
    ),
    dirichlet=lambda alpha: array([part / sum(alpha) for part in alpha]),
    default_rng=lambda seed=None: random,
)
random.integers = random.randint
testing = _Namespace(
    assert_allclose=lambda actual, desired, rtol=1e-7, atol=0, **how: _arrays.require_close(
        actual, desired, rtol, atol
    ),
    assert_array_equal=lambda actual, desired, **how: _arrays.require_close(actual, desired, 0, 0),
)


def __getattr__(name):
    if name in _NAMED:
        return _NAMED[name]
    if name in 'abs exp exp2 log log2 sqrt sin cos tanh floor ceil'.split():
        return lambda a: a._apply(name) if isinstance(a, ndarray) else _real(name, a)
    if name in ('maximum', 'minimum'):
        return lambda a, b: a._apply(name, b) if isinstance(a, ndarray) else asarray(b)._apply(name, a)
    if hasattr(ndarray, name):
        return lambda a, *args, **named: getattr(asarray(a), name)(*args, **named)
    return _unknown(f'{name} of NumPy or CuPy is not followed')
