/** The methods of the DSL's numbers, and in `NumericMeta` those of their types. */
export const NUMERIC_TYPES = String.raw`
from enum import IntEnum as _IntEnum

class Constexpr: pass

class AddressSpace(_IntEnum):
    generic, gmem, smem, rmem, tmem, dsmem = 0, 1, 3, 5, 6, 7
    def __str__(self): return self.name

class NumericMeta:
    __name__ = property(lambda cls: _describe_type(cls)[0])
    width = property(lambda cls: _describe_type(cls)[1])
    is_float = property(lambda cls: _describe_type(cls)[2])
    is_integer = property(lambda cls: not cls.is_float)
    signed = property(lambda cls: _describe_type(cls)[3])
    mlir_type = property(lambda cls: _describe_type(cls)[4])
    bytes = property(lambda cls: (cls.width + 7) // 8)
    zero = property(lambda cls: 0.0 if cls.is_float else 0)
    min = property(lambda cls: -2 ** (cls.width - 1) if cls.signed else 0)
    max = property(lambda cls: 2 ** (cls.width - cls.signed) - 1)
    inf, nan = float('inf'), float('nan')
    def n_bytes(cls, count): return count * cls.bytes
    def is_same_kind(cls, other): return cls.is_float == other.is_float
    def recast_width(cls, width): return dtype(f'{"Float" if cls.is_float else "Int"}{width}')
    def isinstance(cls, value): return type(_as_numeric(value)) is cls
    @property
    def numpy_dtype(cls):
        import numpy
        return numpy._TYPES.get(cls)

class Numeric:
    dtype = property(_type_of)
    value = property(_constant_of)
    width = property(lambda self: type(self).width)
    signed = property(lambda self: type(self).signed)
    divisibility = property(_divisor_of)
    bitcast = _bitcast
    def ir_value(self): return self
    def to(self, dtype): return dtype(self)

class Integer(Numeric): pass
class Float(Numeric): pass

_TYPES = dict(_numeric_types())
for _name, _type in _TYPES.items(): _define(_name, _type)
Float8E4M3 = Float8E4M3FN
as_numeric = _as_numeric

def dtype(name):
    if name not in _TYPES: raise TypeError(f'{name} is no numeric type. The types are {", ".join(_TYPES)}')
    return _TYPES[name]
`;

/** `cutlass` */
export const CUTLASS = String.raw`
from cutlass.base_dsl.typing import *
from cutlass.cutlass_dsl import *

from types import SimpleNamespace as _Namespace

__version__, CUDA_VERSION = '4.7.0', _Namespace(major=13, minor=1)
`;

/** `cutlass.cutlass_dsl`: what is decided when compiling, and what at run time. */
export const CONTROL = String.raw`
from cutlass.base_dsl.typing import *
from dataclasses import dataclass as _dataclass

min, max = min, max

def jit(f=None, **options):
    """Marks a host function, or a helper of a kernel, for compilation."""
    return jit if f is None else _decorate(f, 'jit')

def kernel(f=None, **options):
    """Marks a GPU kernel. Call it in a jit function, and then .launch(grid=, block=)."""
    return kernel if f is None else _decorate(f, 'kernel')

def const_expr(value):
    """A condition that is decided when compiling."""
    if _is_run_time(value) and not _is_unknown(value): raise TypeError('the value is known only at run time. Drop const_expr, or pass it as a cutlass.Constexpr')
    return _constant_of(value)

def dynamic_expr(value): return value

def range_constexpr(*bounds):
    """A loop that is unrolled when compiling, so that its counter is a Python int."""
    for bound in bounds:
        if _is_run_time(bound) and not _is_unknown(bound): raise TypeError('a bound is known only at run time. Use range or cutlass.range')
    return _range('static', bounds)

def range(*bounds, unroll=0, unroll_full=False, **hints):
    """A loop of the compiled code."""
    return _range('dynamic', bounds)

range_dynamic = range

def for_generate(start, stop=None, step=None, iter_args=None, **hints):
    """A loop of the compiled code, in a function that is not under @cute.jit."""
    if iter_args is not None: return _unknown('for_generate with iter_args is not followed')
    return _range('dynamic', (start,) if stop is None else (start, stop, 1 if step is None else step))

def yield_out(args=()):
    """Ends the body of a for_generate."""

@jit
def if_generate(cond, then_body, else_body=None, input_args=None, return_types=None):
    """A branch of the compiled code, whose arms are functions."""
    args = input_args or ()
    if not return_types:
        if Boolean(cond): then_body(*args)
        elif else_body is not None: else_body(*args)
        return []
    return then_body(*args) if Boolean(cond) else else_body(*args)

def select_(cond, if_value, else_value): return if_value if cond else else_value
def and_(*values): return all(values)
def or_(*values): return any(values)
def not_(value): return not value
def all_(values): return all(values)
def any_(values): return any(values)
def dsl_user_op(f): return f
is_dynamic_expression = _is_run_time
def extract_mlir_values(value): return [value]
def new_from_mlir_values(value, values): return values[0] if values else value
def register_jit_arg_adapter(*args, **options): return lambda f: f
def target_version(exact_version=None, min_version=None, max_version=None):
    import cutlass
    def pair(version): return tuple(map(int, version.split('.')[:2])) if isinstance(version, str) else (version.major, version.minor)
    own = pair(cutlass.CUDA_VERSION)
    return pair(exact_version or min_version or '0.0') <= own <= pair(exact_version or max_version or cutlass.CUDA_VERSION)

class BaseDSL:
    _get_dsl = classmethod(lambda cls: cls())
    def get_arch_enum(self):
        from cutlass.base_dsl.arch import Arch
        return Arch[f'sm_{_arch()}{"a" * (_arch() >= 90)}']

CuTeDSL = BaseDSL

class DSLRuntimeError(RuntimeError): pass

@_dataclass
class LaunchConfig:
    cluster: list = None
    grid: list = (1, 1, 1)
    block: list = (1, 1, 1)
    smem: int = None
    async_deps: list = None
`;

/** `cute.math`: each function takes numbers, or a `TensorSSA` element by element. */
export const CUTE_MATH = String.raw`
def _unary(name): return lambda x, fastmath=False, **how: _numeric(name, x)
def _binary(name): return lambda x, y, fastmath=False, **how: _numeric(name, x, y)

for _name in 'sqrt rsqrt cbrt rcp exp exp2 expm1 log log2 log10 log1p erf erfc sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh floor ceil trunc round roundeven abs'.split():
    _define(_name, _unary(_name))
atan2, pow, copysign, min, max, rem = map(_binary, 'atan2 pow copysign min max fmod'.split())
absf = absi = abs
fpowi = ipowi = pow

def add(x, y, fastmath=False, **how): return x + y
def sub(x, y, fastmath=False, **how): return x - y
def mul(x, y, fastmath=False, **how): return x * y
def div(x, y, fastmath=False, **how): return x / y
def neg(x, fastmath=False): return -x
def sincos(x, fastmath=False): return sin(x), cos(x)
def clamp(x, lo, hi, fastmath=False, **how): return min(max(x, lo), hi)
def isnan(x, fastmath=False): return x != x
def isinf(x, fastmath=False): return abs(x) == float('inf')
def isfinite(x, fastmath=False): return abs(x) < float('inf')

def fma(a, b, c, fastmath=False, **how):
    from cutlass.base_dsl.typing import Float64
    a, b, c = _as_numeric(a), _as_numeric(b), _as_numeric(c)
    return (a.to(Float64) * b.to(Float64) + c.to(Float64)).to(a.dtype)
`;
