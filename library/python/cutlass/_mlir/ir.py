from cutlass.base_dsl.typing import Boolean, Numeric, _TYPES
from cutlass.cute.typing import TensorSSA

Value = (Numeric, TensorSSA)
_BY_NAME = {dtype.mlir_type: dtype for dtype in _TYPES.values() if dtype.signed and dtype is not Boolean} | {
    'i1': Boolean
}


def _dtype(type):
    if not isinstance(type, str):
        return type
    return _BY_NAME[type] if type in _BY_NAME else _unknown(f'the MLIR type {type} is not followed')


class Type:
    @staticmethod
    def parse(text):
        return text


class IntegerType:
    @staticmethod
    def get_signless(width):
        return f'i{width}'


class VectorType:
    def __init__(self, shape, element_type=None):
        self.shape, self.element_type = (
            (shape.shape, shape.element_type) if element_type is None else (shape, element_type)
        )

    get = classmethod(lambda cls, shape, element_type: cls(shape, element_type))


class Location:
    pass


InsertionPoint = Context = Module = Attribute = Location


def _as(type, value):
    """The same bits as another type."""
    value = _as_numeric(value)
    items = value if isinstance(value, TensorSSA) else _vector((value,), (1,), value.dtype)
    return items.bitcast(_dtype(type.element_type)) if isinstance(type, VectorType) else items.bitcast(_dtype(type))[0]


def _arithmetic(name):
    """A builder that only computes. Leaving it out hides no access, so its result is merely unknown."""

    def build(*given, res=None, **how):
        first = given[0] if res is None and given else res
        reason = f'{name} is not followed'
        if _is_unknown(first):
            return first
        if isinstance(first, (VectorType, TensorSSA)):
            dtype = _dtype(first.element_type)
            return _vector((_unknowable(reason, dtype),) * _cute.size(first.shape), tuple(first.shape), dtype)
        return _unknowable(reason, _dtype(first) if isinstance(first, str) else getattr(first, 'dtype', None))

    return build if name.rpartition('.')[2].islower() else _unknowable(f'{name} is not followed')
