# MLIR's integers have no sign: each operation says how it reads them.
from cutlass._mlir.ir import VectorType as _VectorType, _arithmetic, _as, _dtype
from cutlass.base_dsl.typing import dtype as _named
import operator as _operator


def _unsigned(x):
    return x if x.dtype.width == 1 else x.to(_named(f'Uint{x.dtype.width}'))


def _signed(x):
    return x.to(_named(f'Int{x.dtype.width}'))


def _cast(read):
    return lambda out, in_, **how: read(in_).to(_dtype(out.element_type if isinstance(out, _VectorType) else out))


def _binary(f, read=lambda x: x):
    return lambda lhs, rhs, **how: f(read(lhs), read(rhs)).to(lhs.dtype)


def constant(result, value):
    return _dtype(result)(value)


def select(condition, true_value, false_value):
    return true_value if condition else false_value


bitcast = _as
trunci = truncf = extf = fptosi = fptoui = _cast(lambda x: x)
extui = uitofp = _cast(_unsigned)
extsi = sitofp = _cast(_signed)
addi = addf = _binary(_operator.add)
subi = subf = _binary(_operator.sub)
muli = mulf = _binary(_operator.mul)
divf, andi, ori, xori, shli = map(
    _binary, (_operator.truediv, _operator.and_, _operator.or_, _operator.xor, _operator.lshift)
)
shrui, divui, remui = [_binary(f, _unsigned) for f in (_operator.rshift, _operator.floordiv, _operator.mod)]
shrsi = _binary(_operator.rshift, _signed)
maximumf, minimumf, maxnumf, minnumf = [
    _binary(lambda x, y, name=name: _numeric(name, x, y)) for name in ('maximum', 'minimum', 'max', 'min')
]


def __getattr__(name):
    return _arithmetic(f'arith.{name}') if name[:3] != 'cmp' else _unknown(f'arith.{name} is not followed')
