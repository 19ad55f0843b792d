# The methods of the DSL's numbers, and in `NumericMeta` those of their types.
from enum import IntEnum as _IntEnum


class Constexpr:
    pass


class AddressSpace(_IntEnum):
    generic, gmem, smem, rmem, tmem, dsmem = 0, 1, 3, 5, 6, 7

    def __str__(self):
        return self.name


class NumericMeta:
    __name__ = property(lambda cls: _describe_type(cls)[0])
    width = property(lambda cls: _describe_type(cls)[1])
    is_float = property(lambda cls: _describe_type(cls)[2])
    is_integer = property(lambda cls: not cls.is_float)
    signed = property(lambda cls: _describe_type(cls)[3])
    mlir_type = property(lambda cls: _describe_type(cls)[4])
    bytes = property(lambda cls: (cls.width + 7) // 8)
    zero = property(lambda cls: 0.0 if cls.is_float else 0)
    min = property(lambda cls: -(2 ** (cls.width - 1)) if cls.signed else 0)
    max = property(lambda cls: 2 ** (cls.width - cls.signed) - 1)
    inf, nan = float('inf'), float('nan')

    def n_bytes(cls, count):
        return count * cls.bytes

    def is_same_kind(cls, other):
        return cls.is_float == other.is_float

    def recast_width(cls, width):
        return dtype(f'{"Float" if cls.is_float else "Int"}{width}')

    def isinstance(cls, value):
        return type(_as_numeric(value)) is cls

    @property
    def numpy_dtype(cls):
        import numpy

        return numpy._TYPES.get(cls)


class Numeric:
    dtype = property(_type_of)
    value = property(_constant_of)
    width = property(lambda self: type(self).width)
    signed = property(lambda self: type(self).signed)
    type = mlir_type = property(lambda self: _type_of(self).mlir_type)
    divisibility = property(_divisor_of)
    bitcast = _bitcast

    def ir_value(self):
        return self

    def to(self, dtype):
        # `ir.Value` is a tuple of classes.
        return self if isinstance(dtype, tuple) else dtype(self)


class Integer(Numeric):
    zero = 0


class Float(Numeric):
    zero = 0.0


_TYPES = __STR_TO_DTYPE__ = dict(_numeric_types())
for _name, _type in _TYPES.items():
    _define(_name, _type)
Float8E4M3 = Float8E4M3FN
as_numeric = _as_numeric


def dtype(name):
    if name not in _TYPES:
        raise TypeError(f'{name} is no numeric type. The types are {", ".join(_TYPES)}')
    return _TYPES[name]


FloatMeta = IntegerMeta = NumericMeta


def __getattr__(name):
    import cutlass

    if name == 'T':
        return cutlass._mlir.extras.types
    return cutlass.cute.TensorSSA if name == 'Vector' else cutlass.cute.Pointer if name == 'Pointer' else NotImplemented
