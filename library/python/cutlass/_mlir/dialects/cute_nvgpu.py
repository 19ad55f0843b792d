from cutlass._mlir import __getattr__
from cutlass.cute.nvgpu.cpasync import _described


class TmaDescriptorTiledType:
    get = staticmethod(lambda: 'tma_descriptor')


def atom_make_non_exec_tiled_tma_load(gmem, smem_layout, cta_v_map, op, num_multicast=1, **where):
    info = _described(_tma_atom_of_tile, op, gmem, smem_layout, _cute.rank(smem_layout), None, cta_v_map, num_multicast)
    return info if _is_unknown(info) else (info.atom.__value__, info.tma_tensor)
