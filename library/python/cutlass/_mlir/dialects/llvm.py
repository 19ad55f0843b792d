from enum import Enum as _Enum
from cutlass._mlir.ir import VectorType as _VectorType, _as, _dtype
from cutlass.cute.typing import TensorSSA as _TensorSSA


class AsmDialect(_Enum):
    AD_ATT, AD_Intel = 0, 1


class StructType:
    get_literal = staticmethod(tuple)


class PointerType:
    get = staticmethod(lambda address_space=0: 'ptr')


def _register(type):
    """A vector travels as one integer of its width."""
    return _dtype(f'i{type.shape[0] * _dtype(type.element_type).width}' if isinstance(type, _VectorType) else type)


def _operand(value):
    if _is_unknown(value) or not isinstance(value, _TensorSSA):
        return value
    return _as(f'i{len(value) * value.dtype.width}', value)


def inline_asm(res, operands_, asm_string, constraints, **how):
    """Runs the PTX."""
    types = () if res is None else res if isinstance(res, tuple) else (res,)
    operands = tuple([_operand(value) for value in operands_])
    results = _ptx(asm_string, constraints, operands, tuple([_register(type) for type in types]))
    results = tuple([_as(type, x) if isinstance(type, _VectorType) else x for type, x in zip(types, results)])
    return results if isinstance(res, tuple) else results[0] if results else None


def extractvalue(res, container, position):
    return container[position[0]]


bitcast = _as


def addrspacecast(res, arg):
    return arg


def ptrtoint(res, arg):
    return _dtype(res)(arg.toint())


def inttoptr(res, arg):
    """Instructions take an address as it is."""
    return arg


def zext(res, arg):
    from cutlass._mlir.dialects.arith import extui

    return extui(res, arg)


def mlir_zero(res):
    if isinstance(res, _VectorType):
        return _vector((0,) * res.shape[0], tuple(res.shape), _dtype(res.element_type))
    return _dtype(res)(0)


mlir_undef = mlir_poison = mlir_zero


def extractelement(vector, position):
    return vector[position]


def insertelement(vector, value, position):
    return _vector(
        tuple([value if i == _index(position) else x for i, x in enumerate(vector)]), vector.shape, vector.dtype
    )


def intr_ctlz(in_, is_zero_poison=False, **how):
    from cutlass.cute.arch import clz

    return in_.dtype(clz(in_))


def __getattr__(name):
    return _unknown(f'llvm.{name} is not followed')
