def _named(name):
    return lambda: name


for _name in 'i8 i16 i32 i64 i128 f16 bf16 tf32 f32 f64 f8E4M3FN f8E5M2 f8E8M0FNU f4E2M1FN'.split():
    _define(_name, _named(_name))
ui8, ui16, ui32, ui64, bool = i8, i16, i32, i64, _named('i1')


def vector(*parts):
    from cutlass._mlir.ir import VectorType

    return VectorType(list(parts[:-1]), parts[-1])
