from cutlass._mlir.ir import _as, _dtype
from cutlass._mlir.dialects.llvm import insertelement as _insert


def from_elements(dest, elements):
    return _vector(tuple(elements), (len(elements),), _dtype(dest.element_type))


def broadcast(vector, source):
    return from_elements(vector, [source] * vector.shape[0])


def extract(source, dynamic_position=(), static_position=()):
    return source[(*dynamic_position, *static_position)[0]]


def insert(value_to_store, dest, dynamic_position=(), static_position=()):
    return _insert(dest, value_to_store, (*dynamic_position, *static_position)[0])


def extractelement(vector, position):
    return vector[position]


bitcast, splat = _as, broadcast


def __getattr__(name):
    return _unknown(f'vector.{name} is not followed')
