# Each function takes numbers, or a `TensorSSA` element by element.
def _unary(name):
    return lambda x, fastmath=False, approx=False, **how: _math(name, x, bool(fastmath or approx))


def _binary(name):
    return lambda x, y, fastmath=False, **how: _numeric(name, x, y)


for _name in 'sqrt rsqrt cbrt rcp exp exp2 expm1 log log2 log10 log1p erf erfc sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh floor ceil trunc round roundeven abs'.split():
    _define(_name, _unary(_name))
atan2, pow, copysign, min, max, rem = map(_binary, 'atan2 pow copysign min max fmod'.split())
absf = absi = abs
fpowi = ipowi = pow


def add(x, y, fastmath=False, **how):
    return x + y


def sub(x, y, fastmath=False, **how):
    return x - y


def mul(x, y, fastmath=False, **how):
    return x * y


def div(x, y, fastmath=False, **how):
    return x / y


def neg(x, fastmath=False):
    return -x


def sincos(x, fastmath=False):
    return sin(x), cos(x)


def clamp(x, lo, hi, fastmath=False, **how):
    return min(max(x, lo), hi)


def isnan(x, fastmath=False):
    return x != x


def isinf(x, fastmath=False):
    return abs(x) == float('inf')


def isfinite(x, fastmath=False):
    return abs(x) < float('inf')


def fma(a, b, c, fastmath=False, **how):
    from cutlass.base_dsl.typing import Float64

    a, b, c = _as_numeric(a), _as_numeric(b), _as_numeric(c)
    return (a.to(Float64) * b.to(Float64) + c.to(Float64)).to(a.dtype)
