# Scale factors lie in chunks of 512 bytes: 128 rows with 4 factors each.
from cutlass.cute.nvgpu import OperandMajorMode
from cutlass.cute.nvgpu.descriptors import repeated as _repeated
import cutlass.cute as _dsl


class BlockScaledBasicChunk:
    _rows = (32, 4), (16, 4)

    def __init__(self, sf_vec_size, major_mode=OperandMajorMode.K):
        self.sf_vec_size, self.major_mode = sf_vec_size, major_mode
        modes = [_dsl.make_layout(shape, stride=stride) for shape, stride in (self._rows, ((sf_vec_size, 4), (0, 1)))]
        self.layout = _dsl.make_layout(modes if major_mode is OperandMajorMode.K else modes[::-1])


class Sm103BlockScaledBasicChunk(BlockScaledBasicChunk):
    _rows = (8, 4, 4), (16, 128, 4)


def _chunks(shape, vector):
    return _dsl.tile_to_shape(BlockScaledBasicChunk(vector).layout, shape, (2, 1, 3)[: len(shape)])


def tile_atom_to_shape_SF(Shape, sf_vec_size):
    """The scale factors of an (MN, K, L) operand in global memory."""
    return _chunks((*_dsl.round_up(_dsl.product_each(Shape[:2]), (128, 4 * sf_vec_size)), *Shape[2:]), sf_vec_size)


def make_smem_layout_sf(tile_shape, sf_vec_size, num_stages):
    return _repeated(_chunks(tile_shape, sf_vec_size), num_stages)


def _by_instruction(mma, tiler, side, rows, vector, stages):
    tile = rows, tiler[2]
    one = _dsl.shape_div(tile, tuple([tiler[i] // mma.shape_mnk[i] for i in (side, 2)]))
    return _repeated(_dsl.logical_divide(_dsl.tiled_divide(_chunks(tile, vector), one), ((128, vector),)), stages)


def make_smem_layout_sfa(tiled_mma, mma_tiler_mnk, sf_vec_size, num_stages):
    """A's scale factors in shared memory, as (one instruction, M, K, stages)."""
    return _by_instruction(
        tiled_mma, mma_tiler_mnk, 0, mma_tiler_mnk[0] // _dsl.size(tiled_mma.thr_id), sf_vec_size, num_stages
    )


def make_smem_layout_sfb(tiled_mma, mma_tiler_mnk, sf_vec_size, num_stages):
    """B's scale factors in shared memory, as (one instruction, N, K, stages). Both blocks of a pair hold all of them."""
    return _by_instruction(tiled_mma, mma_tiler_mnk, 1, _dsl.round_up(mma_tiler_mnk[1], 128), sf_vec_size, num_stages)


def make_tmem_layout_sfa(tiled_mma, mma_tiler_mnk, sf_vec_size, smem_layout):
    return _scale_factor_layout(smem_layout.shape, False)


def make_tmem_layout_sfb(tiled_mma, mma_tiler_mnk, sf_vec_size, smem_layout):
    return _scale_factor_layout(smem_layout.shape, _dsl.size(tiled_mma.thr_id) == 2 and mma_tiler_mnk[0] == 128)


def _for_warps(side):
    def sm120_make_smem_layout(tiled_mma, tile_shape_mnk, sf_vec_size, num_stages):
        if sf_vec_size not in (16, 32):
            raise ValueError(f'sf_vec_size must be 16 or 32, and is {sf_vec_size}')
        if tile_shape_mnk[side] % 128:
            raise ValueError(f"the tile's {'MN'[side]} is {tile_shape_mnk[side]}, and must be a multiple of 128")
        down, along, each = (
            tile_shape_mnk[side] // 128,
            tile_shape_mnk[2] // (4 * sf_vec_size),
            tiled_mma.shape_mnk[2] // sf_vec_size,
        )
        rows = _dsl.make_layout(((32, 4), down), stride=((16, 4), 512))
        depth = _dsl.make_layout(((sf_vec_size, each), 4 // each, along), stride=((0, 1), each, 512 * down))
        return _repeated(_dsl.make_layout((rows, depth)), num_stages)

    return sm120_make_smem_layout


sm120_make_smem_layout_sfa, sm120_make_smem_layout_sfb = _for_warps(0), _for_warps(1)


def _part_of_tile(chunk, rows, depth, stages):
    stage = _dsl.tiled_product(chunk, _dsl.make_layout(_dsl.shape_div((rows, depth), _dsl.product_each(chunk.shape))))
    return _dsl.append(stage, _dsl.make_layout(stages, stride=_dsl.size(_dsl.filter_zeros(stage))))


# On SM103 a stage holds a quarter of the tile's K, or half of it with vectors of 32.
def sm103_make_smem_layout_sfa(tiled_mma, mma_tiler, sf_vec_size, num_stages):
    chunk = Sm103BlockScaledBasicChunk(sf_vec_size, tiled_mma.op.a_major_mode).layout
    return _part_of_tile(
        chunk, mma_tiler[0] // _dsl.size(tiled_mma.thr_id), mma_tiler[2] * sf_vec_size // 64, num_stages
    )


def sm103_make_smem_layout_sfb(tiled_mma, mma_tiler, sf_vec_size, num_stages):
    depth, chunk = (
        mma_tiler[2] * sf_vec_size // 64,
        Sm103BlockScaledBasicChunk(sf_vec_size, tiled_mma.op.b_major_mode).layout,
    )
    if mma_tiler[1] != 128:
        chunk = _dsl.make_layout(
            ((32, 4, 2), (sf_vec_size, 4)), stride=((16, 4, depth // (4 * sf_vec_size) * 512), (0, 1))
        )
    return _part_of_tile(chunk, mma_tiler[1], depth, num_stages)
