from cutlass.cute.nvgpu import cpasync as _cpasync, descriptors as _shared, tcgen05 as _tcgen05, warp as _warp
from cutlass.cute.nvgpu.tcgen05 import (
    CtaGroup,
    OperandMajorMode,
    OperandSource,
    SmemLayoutAtomKind,
    get_tmem_copy_properties,
    make_smem_layout_atom,
    tile_to_mma_shape,
)
from cutlass.utils.tmem_allocator import get_num_tmem_alloc_cols
import cutlass.cute as _dsl

TMA_ALIGNMENT_BYTES = 16


def get_tma_aligned_contiguous_elements(elem_ty):
    if elem_ty.width == 6:
        raise ValueError('16 bytes hold no whole number of 6-bit elements')
    return 8 * TMA_ALIGNMENT_BYTES // elem_ty.width


def check_tma_tensor_alignment(tensor_name, elem_ty, contiguous_dim_size, contiguous_dim_name):
    from cutlass.testing import CantImplementError

    unit = get_tma_aligned_contiguous_elements(elem_ty)
    if contiguous_dim_size % unit:
        raise CantImplementError(
            f'{tensor_name} needs {contiguous_dim_name} to be a multiple of {unit}, and it is {contiguous_dim_size}'
        )


def check_gemm_tma_alignment(m, n, k, a_dtype, b_dtype, d_dtype, a_major, b_major, d_major, *, output_tensor_name='D'):
    for name, dtype, major in (
        ('A', a_dtype, a_major),
        ('B', b_dtype, b_major),
        (output_tensor_name, d_dtype, d_major),
    ):
        if dtype is not None:
            check_tma_tensor_alignment(f'the TMA copy of {name}', dtype, dict(m=m, n=n, k=k)[major], major.upper())


def _either_spelling(make):
    """The older spelling has one ab_dtype in place of a_dtype and b_dtype."""

    def make_trivial_tiled_mma(*args, ab_dtype=None, **named):
        if ab_dtype is not None:
            args = (ab_dtype, ab_dtype, *args)
        elif args and 'b_dtype' not in named and not (len(args) > 1 and isinstance(args[1], _dsl.NumericMeta)):
            args = (args[0], *args)
        return _dsl.make_tiled_mma(make(*args, **named))

    return make_trivial_tiled_mma


@_either_spelling
def make_trivial_tiled_mma(
    a_dtype, b_dtype, a_leading_mode, b_leading_mode, acc_dtype, cta_group, mma_tiler_mn, a_source=OperandSource.SMEM
):
    bits = max(a_dtype.width, 8)
    rest = (*mma_tiler_mn, 256 // bits), cta_group, a_source, a_leading_mode, b_leading_mode
    if bits == 8 and a_dtype.is_float:
        return _tcgen05.MmaF8F6F4Op(a_dtype, b_dtype, acc_dtype, *rest)
    if a_dtype is not b_dtype or bits > 8 and not a_dtype.is_float or bits > 32:
        raise TypeError(f'no tcgen05 MMA multiplies {a_dtype} by {b_dtype}')
    return (
        _tcgen05.MmaI8Op(a_dtype, *rest)
        if bits == 8
        else _tcgen05.MmaF16BF16Op(a_dtype, acc_dtype, *rest)
        if bits == 16
        else _tcgen05.MmaTF32Op(*rest)
    )


def _fp4_op(prefix, depth, sf_dtype, sf_vec_size, cta_group, tiler, a_source):
    if sf_vec_size not in (16, 32):
        raise ValueError(f'sf_vec_size must be 16 or 32, and is {sf_vec_size}')
    name, types = ('MmaMXF4Op', ()) if sf_vec_size == 32 else ('MmaMXF4NVF4Op', (sf_dtype,))
    return getattr(_tcgen05, prefix + name)(*types, (*tiler, depth), cta_group, a_source)


@_either_spelling
def make_blockscaled_trivial_tiled_mma(
    a_dtype,
    b_dtype,
    a_leading_mode,
    b_leading_mode,
    sf_dtype,
    sf_vec_size,
    cta_group,
    mma_tiler_mn,
    a_source=OperandSource.SMEM,
):
    if a_dtype is b_dtype is _dsl.Float4E2M1FN:
        return _fp4_op('', 64, sf_dtype, sf_vec_size, cta_group, mma_tiler_mn, a_source)
    return _tcgen05.MmaMXF8F6F4Op(
        a_dtype, b_dtype, (*mma_tiler_mn, 32), cta_group, a_source, a_leading_mode, b_leading_mode
    )


def sm103_make_blockscaled_trivial_tiled_mma(
    sf_dtype, sf_vec_size, cta_group, mma_tiler_mn, a_source=OperandSource.SMEM
):
    return _dsl.make_tiled_mma(_fp4_op('SM103', 96, sf_dtype, sf_vec_size, cta_group, mma_tiler_mn, a_source))


def _load_op(shares):
    def cluster_shape_to_tma_atom(cluster_shape_mnk, atom_thr_id):
        """The TMA load for an operand: a multicast if several blocks want the same part of it."""
        blocks, down, across = (
            _dsl.size(atom_thr_id),
            _dsl.size(cluster_shape_mnk, mode=[0]),
            _dsl.size(cluster_shape_mnk, mode=[1]),
        )
        if not _is_static((blocks, down, across)):
            raise ValueError('the shape of the cluster must be static')
        if down % blocks:
            raise ValueError(f"the MMA takes {blocks} blocks, which does not divide the cluster's {down} along M")
        return (
            _cpasync.CopyBulkTensorTileG2SMulticastOp
            if shares(blocks, down, across)
            else _cpasync.CopyBulkTensorTileG2SOp
        )(CtaGroup(blocks))

    return cluster_shape_to_tma_atom


cluster_shape_to_tma_atom_A = _load_op(lambda blocks, down, across: across > 1)
cluster_shape_to_tma_atom_B = _load_op(lambda blocks, down, across: down > blocks)
cluster_shape_to_tma_atom_SFB = _load_op(lambda blocks, down, across: down > 1)


def get_smem_layout_atom_ab(major_mode, element_type, smem_shape_mn_k):
    is_k_major = major_mode is OperandMajorMode.K
    kind = _shared.widest_kind(is_k_major, element_type, smem_shape_mn_k[int(is_k_major)])
    return SmemLayoutAtomKind[kind + '_32B' * (kind == 'MN_SW128' and element_type.width == 32)]


def _atom(major, dtype, tile):
    return make_smem_layout_atom(get_smem_layout_atom_ab(major, dtype, tile), dtype)


def make_smem_layout(leading_mode, smem_tile_shape, a_dtype, num_stages):
    whole = _shared.staged(
        _atom(leading_mode, a_dtype, smem_tile_shape),
        (*smem_tile_shape, num_stages),
        leading_mode is OperandMajorMode.K,
    )
    return _dsl.coalesce(whole, target_profile=(1, 1, 1))


def _operand_layout(shape, major, is_k_major, dtype, stages):
    if is_k_major is not None:
        major = OperandMajorMode['K' if is_k_major else 'MN']
    atom = _atom(major, dtype, [_dsl.size(shape[0][i]) * shape[1 + i] for i in (0, 1)])
    return tile_to_mma_shape(atom, (*shape, stages), (1, 2, 3) if major is OperandMajorMode.K else (2, 1, 3))


def make_smem_layout_a(tiled_mma, mma_tiler_mnk, a_dtype, num_stages, *, is_k_major=None):
    """A's stages in shared memory, as (one instruction, M, K, stages)."""
    return _operand_layout(
        tiled_mma.partition_shape_A(_dsl.select(mma_tiler_mnk, [0, 2])),
        tiled_mma.op.a_major_mode,
        is_k_major,
        a_dtype,
        num_stages,
    )


def make_smem_layout_b(tiled_mma, mma_tiler_mnk, b_dtype, num_stages, *, is_k_major=None):
    """B's stages in shared memory, as (one instruction, N, K, stages)."""
    return _operand_layout(
        tiled_mma.partition_shape_B(_dsl.select(mma_tiler_mnk, [1, 2])),
        tiled_mma.op.b_major_mode,
        is_k_major,
        b_dtype,
        num_stages,
    )


def _extents(tile):
    return tuple([_dsl.size(mode) for mode in tile])


def get_smem_layout_atom_epi(layout, element_type, epi_tile):
    runs = [_dsl.size(_dsl.right_inverse(mode) if isinstance(mode, _dsl.Layout) else mode) for mode in epi_tile]
    return get_smem_layout_atom_ab(layout.mma_major_mode(), element_type, runs)


def make_smem_layout_epi(epi_dtype, epi_layout, epi_tile, epi_stage):
    dtype = _dsl.Int8 if epi_dtype is _dsl.Boolean else epi_dtype
    atom = make_smem_layout_atom(get_smem_layout_atom_epi(epi_layout, dtype, epi_tile), dtype)
    return _shared.staged(atom, (*_extents(epi_tile), epi_stage), epi_layout.is_n_major_c())


def _warps(given, rows, is_pair):
    """How the epilogue's four warps lie over the accumulator. A pair's 64 rows fold their columns onto the spare lanes."""
    return given or ((2, 2) if is_pair and rows == 64 else (4, 1))


def _fewest_columns(across, *matrices):
    """Each warp takes 8 columns of an M-major matrix, and else 16 bytes of a row."""
    return across * max(
        8 if is_m_major or bits is None else 128 if bits == 6 else 128 // bits for bits, is_m_major in matrices
    )


def compute_epilogue_tile_size(
    cta_tile_m,
    cta_tile_n,
    use_2cta,
    elem_width_d,
    elem_width_c=None,
    d_is_m_major=True,
    c_is_m_major=True,
    tmem_warp_shape_mn=None,
):
    down, across = _warps(tmem_warp_shape_mn, cta_tile_m, use_2cta)
    rows, is_narrow = min(cta_tile_m, 32 * down), cta_tile_n <= 128
    if elem_width_c is None:
        wanted = (8192 if elem_width_d == 4 else 4096) // rows
    else:
        wanted = {32: 16 if is_narrow and cta_tile_m > 64 else 32, 16: 32 if is_narrow else 64}.get(
            max(elem_width_c, elem_width_d), 64
        )
    columns = max(
        _cute.gcd(wanted, cta_tile_n),
        _fewest_columns(across, (elem_width_d, d_is_m_major), (elem_width_c, c_is_m_major)),
    )
    return rows, cta_tile_n if cta_tile_n % columns else columns


def compute_epilogue_tile_shape(
    cta_tile_shape, use_2cta_instrs, layout_d, elem_ty_d, *, layout_c=None, elem_ty_c=None, tmem_warp_shape_mn=None
):
    """The tiler of what the epilogue stores at once."""
    m, n = cta_tile_shape[:2]
    d, c = (
        (elem_ty_d.width, layout_d.is_m_major_c()),
        (elem_ty_c and elem_ty_c.width, layout_c is None or layout_c.is_m_major_c()),
    )
    across = _warps(tmem_warp_shape_mn, m, use_2cta_instrs)[1]
    if n < _fewest_columns(across, d, c):
        raise ValueError(f'the tile has {n} columns, and this epilogue needs {_fewest_columns(across, d, c)}')
    rows, columns = compute_epilogue_tile_size(m, n, use_2cta_instrs, d[0], c[0], d[1], c[1], tmem_warp_shape_mn)
    return _dsl.make_layout(rows), _dsl.coalesce(_dsl.make_layout((columns // across, across), stride=(1, n // across)))


def compute_acc_tmem_cols_per_stage(cta_tile_m, cta_tile_n, use_2cta, mma_n, transform_a_source_is_tmem):
    if use_2cta:
        return cta_tile_n // (4 if cta_tile_m <= 32 else 2 if cta_tile_m <= 64 else 1)
    return (
        _dsl.ceil_div(cta_tile_n // mma_n, 2) * mma_n
        if cta_tile_m == 64 and not transform_a_source_is_tmem
        else cta_tile_n
    )


def get_tmem_load_op(
    cta_tile_shape, layout_d, elem_ty_d, elem_ty_acc, epi_tile, use_2cta_instrs, *, tmem_warp_shape_mn=None
):
    """The load from tensor memory whose registers suit the widest store of the output."""
    lanes, columns = _dsl.shape_div(_extents(epi_tile), _warps(tmem_warp_shape_mn, cta_tile_shape[0], use_2cta_instrs))
    # For M-major bytes the DSL takes the 16-lane form even where a warp has 32 lanes, which C++ does not.
    if lanes == 32 and elem_ty_d.width == 8 and layout_d.is_m_major_c():
        lanes = 16
    lanes, bits, repeats = _select_tmem_load(
        (lanes, columns), elem_ty_acc.width, elem_ty_d.width, layout_d.is_m_major_c()
    )
    op = getattr(_tcgen05, f'Ld{lanes}x{bits}b{"x2" * (lanes == 16 and bits == 32)}Op')
    return _dsl.make_copy_atom(
        op(_tcgen05.Repetition(repeats), _tcgen05.Pack['PACK_16b_IN_32b' if elem_ty_acc.width == 16 else 'NONE']),
        elem_ty_acc,
    )


def get_smem_store_op(layout_d, elem_ty_d, elem_ty_acc, tiled_tmem_load):
    """stmatrix if the load leaves the registers as it takes them, and else a plain store."""
    op, is_m_major = _dsl.nvgpu.CopyUniversalOp(), layout_d.is_m_major_c()
    if _tcgen05.is_tmem_load(tiled_tmem_load):
        lanes, bits, repeats, pack = _tcgen05.get_tmem_copy_properties(tiled_tmem_load)
        form = lanes == 16 and (elem_ty_acc.width, elem_ty_d.width, bits, pack is not _tcgen05.Pack.NONE)
        if form in ((32, 16, 256, False), (16, 16, 128, True)) or form == (32, 32, 128, False) and not is_m_major:
            op = _warp.StMatrix8x8x16bOp(is_m_major, min(2 * repeats, 4))
        elif form == (32, 8, 256, False) and is_m_major:
            op = _warp.StMatrix16x8x8bOp(True, min(repeats, 4))
    return _dsl.make_copy_atom(op, elem_ty_d)


def sm120_get_smem_store_op(layout_d, elem_ty_d, elem_ty_acc):
    return _shared.store_atom(elem_ty_d, layout_d.is_m_major_c(), 2)


def __getattr__(name):
    import cutlass.utils.warp_scale_factors as scale_factors

    return getattr(scale_factors, name, NotImplemented)
