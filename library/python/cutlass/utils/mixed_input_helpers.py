# `cutlass.utils.mixed_input_helpers`, for GEMMs whose narrow A is widened, and perhaps scaled, on its way to the MMA.
from dataclasses import dataclass as _dataclass
from types import SimpleNamespace as _Namespace
from cutlass.cutlass_dsl import Int32 as _Int32, jit as _jit
from cutlass.cute.nvgpu import OperandMajorMode as _Major, _enum, cpasync as _cpasync, tcgen05 as _tcgen05
from cutlass.cute.nvgpu.descriptors import repeated as _repeated
from cutlass.utils.gemm import sm100 as _epilogues
import cutlass.cute as _dsl
import cutlass.utils.blackwell_helpers as _helpers

TransformMode = _enum('TransformMode', 'ConvertOnly ConvertScale')


def get_divisibility(contiguous_dim_size, upper_bound=128):
    return min(contiguous_dim_size & -contiguous_dim_size, upper_bound)


def get_transform_a_source(a_major_mode):
    return _tcgen05.OperandSource['TMEM' if a_major_mode is _Major.K else 'SMEM']


def get_tma_atom_kind(mcast, use_2cta_instrs, is_b):
    return (_cpasync.CopyBulkTensorTileG2SMulticastOp if mcast else _cpasync.CopyBulkTensorTileG2SOp)(
        _tcgen05.CtaGroup(2 if use_2cta_instrs and is_b else 1)
    )


def is_shuffle_a(a_major, k, a_dtype, mma_dtype, scale_granularity_k):
    return (a_major, a_dtype, mma_dtype, k % 8) == ('k', _dsl.Int4, _dsl.BFloat16, 0) and scale_granularity_k >= 8


def is_valid_mma_tiler_and_cluster_shape(mma_tiler, cluster_shape_mn, use_2cta_instrs):
    return cluster_shape_mn[0] % (1 + use_2cta_instrs) == 0 and mma_tiler[0] // (1 + use_2cta_instrs) in (64, 128)


def is_valid_scale_granularity(scale_granularity_m, scale_granularity_k, a_dtype, k, mma_tiler_k):
    if a_dtype.width == 4:
        return (
            scale_granularity_m == 1
            and scale_granularity_k > 0
            and k % scale_granularity_k == scale_granularity_k % mma_tiler_k == 0
        )
    return a_dtype.width != 8 or scale_granularity_m == scale_granularity_k == 0


def is_valid_tensor_alignment(
    m,
    n,
    k,
    a_dtype,
    b_dtype,
    c_dtype,
    scale_dtype,
    a_major,
    b_major,
    c_major,
    mma_tiler_mnk,
    use_2cta_instrs,
    cluster_shape_mn,
    scale_granularity_m,
    scale_granularity_k,
):
    rows = [(a_dtype, a_major), (b_dtype, b_major), (c_dtype, c_major)] + [(b_dtype, 'm')] * (scale_granularity_k != 0)
    loaded = mma_tiler_mnk[0] // (1 + use_2cta_instrs) // cluster_shape_mn[1]
    return all(dict(m=m, n=n, k=k)[major] * dtype.width % 128 == 0 for dtype, major in rows) and (
        scale_granularity_m == 0 or loaded // scale_granularity_m * scale_dtype.bytes >= 128
    )


def _scales(extents, granules, major):
    """(M, K) → the scale that each granule shares."""
    down, along = map(_dsl.ceil_div, extents, granules)
    return _dsl.make_layout(
        tuple(zip(granules, (down, along))), stride=((0, 1), (0, down)) if major is _Major.MN else ((0, along), (0, 1))
    )


def get_gmem_layout_scale(scale_shape_mkl, scale_granularity_m, scale_granularity_k, scale_major_mode):
    return _repeated(
        _scales(scale_shape_mkl[:2], (scale_granularity_m, scale_granularity_k), scale_major_mode), scale_shape_mkl[2]
    )


def get_smem_layout_scale(
    mma_tiler,
    use_2cta_instrs,
    scale_granularity_m,
    scale_granularity_k,
    scale_major_mode,
    a_scale_dtype,
    num_scale_load2trans_stage,
):
    tile = _dsl.size(mma_tiler[0]) // (1 + use_2cta_instrs), _dsl.size(mma_tiler[2])
    stage = _scales(tile, (min(scale_granularity_m, tile[0]), min(scale_granularity_k, tile[1])), scale_major_mode)
    if _dsl.size_in_bytes(a_scale_dtype, stage) < 128:
        raise ValueError(f'a stage of scales needs at least 128 bytes, and is {stage}')
    return (
        tile,
        *[
            _dsl.make_composed_layout(_dsl.make_swizzle(0, 4, 3), 0, layout)
            for layout in (stage, _repeated(stage, num_scale_load2trans_stage))
        ],
    )


def compute_smem_layout(tiled_mma, mma_tiler_mnk, a_dtype, b_dtype, load2trans_stage_count, trans2mma_stage_count):
    """Those of A as it is loaded, of A as the MMA takes it, and of B."""
    both = [
        _helpers.make_smem_layout_a(tiled_mma, mma_tiler_mnk, *form)
        for form in ((a_dtype, load2trans_stage_count), (tiled_mma.op.a_dtype, trans2mma_stage_count))
    ]
    return (*both, _helpers.make_smem_layout_b(tiled_mma, mma_tiler_mnk, b_dtype, load2trans_stage_count))


def get_copy_atom_a_transform(mma_dtype, use_2cta_instrs, transform_a_source, a_smem_shape, a_dtype):
    if transform_a_source.name == 'SMEM':
        return _dsl.make_copy_atom(_dsl.nvgpu.CopyUniversalOp(), a_dtype, num_bits_per_copy=32)
    is_half = _dsl.size(a_smem_shape, mode=[0, 0]) == 64 and not use_2cta_instrs
    return _dsl.make_copy_atom(
        _tcgen05.St16x256bOp(_tcgen05.Repetition.x1) if is_half else _tcgen05.St32x32bOp(_tcgen05.Repetition.x8),
        mma_dtype,
    )


def scale_tma_partition(tCsS, tCgS, tma_atom_s, block_in_cluster_coord_vmnk, scale_cta_layout):
    parts = _cpasync.tma_partition(
        tma_atom_s,
        block_in_cluster_coord_vmnk[2],
        scale_cta_layout,
        _dsl.group_modes(tCsS, 0, 3),
        _dsl.group_modes(tCgS, 0, 3),
    )

    def nested(modes, spare):
        return ((modes[0], spare), *modes[1:])

    return tuple(
        [_view(part, _dsl.make_layout(nested(part.shape, 1), stride=nested(part.layout.stride, 0))) for part in parts]
    )


def transform_partition(
    transform_a_source,
    scale_mode,
    copy_atom_a_input,
    copy_atom_a_transform,
    sA_input,
    A_transform,
    transform_local_tidx,
):
    """The copies that read the scales and write A, or None for each that is not needed, and the thread's parts of A before and after."""
    in_tmem, stage = transform_a_source.name == 'TMEM', A_transform[None, None, None, 0]
    store = (
        _tcgen05.make_tmem_copy(copy_atom_a_transform, stage)
        if in_tmem
        else _dsl.make_cotiled_copy(copy_atom_a_transform, _dsl.make_layout((128, 8), stride=(8, 1)), stage.layout)
    )
    # A pair's 64 rows are in tensor memory twice.
    if in_tmem and _dsl.size(A_transform, mode=[0, 0]) == 2 * _dsl.size(sA_input, mode=[0, 0]):
        sA_input = _view(
            sA_input, _dsl.logical_product(sA_input.layout, ((_dsl.make_layout(2, stride=0), None), None, None, None))
        )
    own = store.get_slice(transform_local_tidx)
    return (
        _dsl.make_tiled_copy_S(copy_atom_a_input, store) if scale_mode is TransformMode.ConvertScale else None,
        store if in_tmem else None,
        own.partition_S(sA_input),
        own.partition_D(A_transform),
    )


def scale_partition(src_copy_a, tCsS, transform_local_tidx, mma_dtype):
    """The thread's copy and scales, registers that hold each scale once, and those registers shaped like a stage."""
    own = src_copy_a.get_slice(transform_local_tidx)
    scales = own.partition_S(tCsS)
    stage = scales[None, None, None, None, 0].layout
    distinct = _dsl.make_rmem_tensor(_dsl.filter_zeros(stage).shape, mma_dtype)
    return own, scales, distinct, _view(distinct, _dsl.make_layout(stage.shape, stride=distinct.layout.stride))


def cvt_tensor_a(src, dtype, shuffle):
    values = src.load().to(dtype)
    # The host has swapped the middle two of each four, which the conversion puts back.
    return (
        _dsl.TensorSSA([values[i & ~3 | (0, 2, 1, 3)[i & 3]] for i in range(len(values))], values.shape, dtype)
        if shuffle
        else values
    )


def store_transformed_a(src_a, dst_a, copy_atom_a):
    _dsl.autovec_copy(src_a, dst_a) if copy_atom_a is None else _dsl.copy(copy_atom_a, src_a, dst_a)


def _one_tile(tensor):
    return tensor[((None, None), 0, 0) + (None,) * (_dsl.rank(tensor) - 3)]


def epilog_tmem_copy_and_partition(
    cta_tile_shape_mnk, c_layout, c_dtype, acc_dtype, tidx, tAcc, gC_mnl, epi_tile, use_2cta_instrs
):
    kernel = _Namespace(cta_tile_shape_mnk=cta_tile_shape_mnk, c_layout=c_layout, c_dtype=c_dtype, acc_dtype=acc_dtype)
    return _epilogues.epilogue_tmem_copy_and_partition(
        kernel, tidx, _one_tile(tAcc), _one_tile(gC_mnl), epi_tile, use_2cta_instrs
    )


def epilog_smem_copy_and_partition(c_layout, c_dtype, acc_dtype, tiled_copy_t2r, tTR_rC, tidx, sC):
    return _epilogues.epilogue_smem_copy_and_partition(
        _Namespace(c_layout=c_layout, c_dtype=c_dtype, acc_dtype=acc_dtype), tiled_copy_t2r, tTR_rC, tidx, sC
    )


def epilog_gmem_copy_and_partition(c_dtype, tidx, tma_atom_c, tiled_copy_t2r, gC_mnl_tma, gC_mnl_simt, epi_tile, sC):
    """The TMA atom with its two tensors, and a plain atom with its destination. Either kind may be None."""

    def subtiles(tensor):
        return _dsl.flat_divide(_one_tile(tensor), epi_tile)

    boxes = (
        (None, None)
        if tma_atom_c is None
        else _cpasync.tma_partition(
            tma_atom_c, 0, _dsl.make_layout(1), _dsl.group_modes(sC, 0, 2), _dsl.group_modes(subtiles(gC_mnl_tma), 0, 2)
        )
    )
    plain = (
        (None, None)
        if tiled_copy_t2r is None
        else (
            _dsl.make_copy_atom(_dsl.nvgpu.CopyUniversalOp(), c_dtype),
            tiled_copy_t2r.get_slice(tidx).partition_D(subtiles(gC_mnl_simt)),
        )
    )
    return (tma_atom_c, *boxes, *plain)


@_dataclass
class ContiguousGGSearchState:
    last_tile_count: _Int32
    cur_boundary: _Int32
    cur_tile_count: _Int32
    cur_group_idx: _Int32
    cur_offset: _Int32
    cur_start: _Int32


def create_initial_contiguous_group_search_state():
    return ContiguousGGSearchState(*[_Int32(0)] * 6)


@_jit
def contiguous_group_search(cluster_tile_shape_mnk, group_count, linear_idx, search_state, cumsum, search_mode):
    """Finds the group of a tile. Groups count from 1 here, and group g ends at cumsum[g]."""
    tile, state = cluster_tile_shape_mnk[search_mode], search_state
    group, start, end, before, after = (
        state.cur_group_idx,
        state.cur_offset,
        state.cur_boundary,
        state.last_tile_count,
        state.cur_tile_count,
    )
    while linear_idx >= after and group <= group_count:
        group += 1
        if group <= group_count:
            start, end, before = end, _Int32(cumsum[group]), after
            after += (end - start + tile - 1) // tile
    return ContiguousGGSearchState(before, end, after, group, start, start + tile * (linear_idx - before))


@_dataclass
class ContiguousGroupWorkTileInfo:
    group_count: int
    cta_coord_m: _Int32
    coord_n: _Int32
    group_idx: _Int32
    distance_to_boundary: _Int32
    is_valid_tile = property(lambda self: self.group_idx < self.group_count)


def make_contiguous_group_work_tile_info(group_count, sTile_info):
    return ContiguousGroupWorkTileInfo(group_count, *tuple(sTile_info.load())[:4])
