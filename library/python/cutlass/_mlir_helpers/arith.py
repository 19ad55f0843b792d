from cutlass._mlir.ir import _as, _dtype


def bitcast(src, res_elem_type):
    return _as(res_elem_type, src) if not hasattr(src, 'shape') else src.bitcast(_dtype(res_elem_type))
