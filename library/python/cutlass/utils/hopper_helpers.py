from cutlass.cute.nvgpu import descriptors as _shared, warpgroup as _warpgroup
from cutlass.cute.nvgpu.warpgroup import OperandMajorMode, OperandSource, make_smem_layout_atom
import cutlass.cute as _dsl


def get_smem_store_op(layout_d, elem_ty_d, elem_ty_acc):
    return _shared.store_atom(elem_ty_d, layout_d.is_m_major_c(), 4)


sm90_get_smem_store_op = get_smem_store_op


def make_trivial_tiled_mma(
    a_dtype, b_dtype, a_leading_mode, b_leading_mode, acc_dtype, atom_layout_mnk, tiler_mn, a_source=OperandSource.SMEM
):
    """A tiled wgmma for these types, whose instruction has the M and N of tiler_mn."""
    if a_dtype.width not in (8, 16) or a_dtype.width == 16 and a_dtype is not b_dtype:
        raise TypeError(f'no wgmma multiplies {a_dtype} by {b_dtype}')
    rest = acc_dtype, (*tiler_mn, 256 // a_dtype.width), a_source, a_leading_mode, b_leading_mode
    op = (
        _warpgroup.MmaF16BF16Op(a_dtype, *rest)
        if a_dtype.width == 16
        else (_warpgroup.MmaF8Op if a_dtype.is_float else _warpgroup.MmaI8Op)(a_dtype, b_dtype, *rest)
    )
    return _dsl.make_tiled_mma(op, atom_layout_mnk)


def get_smem_layout_atom(layout, element_type, major_mode_size):
    return _warpgroup.SmemLayoutAtomKind[_shared.widest_kind(layout.is_k_major_a(), element_type, major_mode_size)]


def _atom(layout, dtype, tile):
    return make_smem_layout_atom(get_smem_layout_atom(layout, dtype, tile[int(layout.is_k_major_a())]), dtype)


def _stages(layout, dtype, tile, stages):
    return _shared.staged(_atom(layout, dtype, tile), (*tile, stages), layout.is_k_major_a())


def make_smem_layout_a(a_layout, mma_tiler_mnk, a_dtype, num_stages):
    return _stages(a_layout, a_dtype, mma_tiler_mnk[::2], num_stages)


def make_smem_layout_b(b_layout, mma_tiler_mnk, b_dtype, num_stages):
    return _stages(b_layout, b_dtype, mma_tiler_mnk[1:], num_stages)


def make_smem_layout_epi(epi_dtype, epi_layout, epi_tile, epi_stage, smem_trg_shape=None, smem_order=None):
    atom, shape = _atom(epi_layout, epi_dtype, epi_tile), smem_trg_shape or (*epi_tile, epi_stage)
    return (
        _dsl.tile_to_shape(atom, shape, smem_order)
        if smem_order
        else _shared.staged(atom, shape, epi_layout.is_n_major_c())
    )


def compute_tile_shape_or_override(tile_shape_mnk, element_type, is_cooperative=False, epi_tile_override=None):
    most = (128, 32) if is_cooperative else (64, 64 if element_type.width == 8 else 32)
    return epi_tile_override or tuple([min(most[i], _dsl.size(tile_shape_mnk, mode=[i])) for i in (0, 1)])
