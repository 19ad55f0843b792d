/** `cutlass.utils.blockscaled_layout`. Scale factors lie in chunks of 512 bytes: 128 rows with 4 factors each. */
export const SCALE_FACTOR_LAYOUTS = String.raw`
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

def _chunks(shape, vector): return _dsl.tile_to_shape(BlockScaledBasicChunk(vector).layout, shape, (2, 1, 3)[:len(shape)])

def tile_atom_to_shape_SF(Shape, sf_vec_size):
    """The scale factors of an (MN, K, L) operand in global memory."""
    return _chunks((*_dsl.round_up(_dsl.product_each(Shape[:2]), (128, 4 * sf_vec_size)), *Shape[2:]), sf_vec_size)

def make_smem_layout_sf(tile_shape, sf_vec_size, num_stages): return _repeated(_chunks(tile_shape, sf_vec_size), num_stages)

def _by_instruction(mma, tiler, side, rows, vector, stages):
    tile = rows, tiler[2]
    one = _dsl.shape_div(tile, tuple([tiler[i] // mma.shape_mnk[i] for i in (side, 2)]))
    return _repeated(_dsl.logical_divide(_dsl.tiled_divide(_chunks(tile, vector), one), ((128, vector),)), stages)

def make_smem_layout_sfa(tiled_mma, mma_tiler_mnk, sf_vec_size, num_stages):
    """A's scale factors in shared memory, as (one instruction, M, K, stages)."""
    return _by_instruction(tiled_mma, mma_tiler_mnk, 0, mma_tiler_mnk[0] // _dsl.size(tiled_mma.thr_id), sf_vec_size, num_stages)

def make_smem_layout_sfb(tiled_mma, mma_tiler_mnk, sf_vec_size, num_stages):
    """B's scale factors in shared memory, as (one instruction, N, K, stages). Both blocks of a pair hold all of them."""
    return _by_instruction(tiled_mma, mma_tiler_mnk, 1, _dsl.round_up(mma_tiler_mnk[1], 128), sf_vec_size, num_stages)

def make_tmem_layout_sfa(tiled_mma, mma_tiler_mnk, sf_vec_size, smem_layout): return _scale_factor_layout(smem_layout.shape, False)
def make_tmem_layout_sfb(tiled_mma, mma_tiler_mnk, sf_vec_size, smem_layout):
    return _scale_factor_layout(smem_layout.shape, _dsl.size(tiled_mma.thr_id) == 2 and mma_tiler_mnk[0] == 128)

def _for_warps(side):
    def sm120_make_smem_layout(tiled_mma, tile_shape_mnk, sf_vec_size, num_stages):
        if sf_vec_size not in (16, 32): raise ValueError(f'sf_vec_size must be 16 or 32, and is {sf_vec_size}')
        if tile_shape_mnk[side] % 128: raise ValueError(f"the tile's {'MN'[side]} is {tile_shape_mnk[side]}, and must be a multiple of 128")
        down, along, each = tile_shape_mnk[side] // 128, tile_shape_mnk[2] // (4 * sf_vec_size), tiled_mma.shape_mnk[2] // sf_vec_size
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
    return _part_of_tile(chunk, mma_tiler[0] // _dsl.size(tiled_mma.thr_id), mma_tiler[2] * sf_vec_size // 64, num_stages)

def sm103_make_smem_layout_sfb(tiled_mma, mma_tiler, sf_vec_size, num_stages):
    depth, chunk = mma_tiler[2] * sf_vec_size // 64, Sm103BlockScaledBasicChunk(sf_vec_size, tiled_mma.op.b_major_mode).layout
    if mma_tiler[1] != 128: chunk = _dsl.make_layout(((32, 4, 2), (sf_vec_size, 4)), stride=((16, 4, depth // (4 * sf_vec_size) * 512), (0, 1)))
    return _part_of_tile(chunk, mma_tiler[1], depth, num_stages)
`;

/** The part of `blackwell_helpers` for SM120, whose MMAs take their scale factors from registers. */
export const WARP_SCALE_FACTORS = String.raw`
import cutlass.cute as _dsl

def get_permutation_mnk(tile_shape_mnk, sf_vec_size, use_mxf8f6f4):
    if sf_vec_size not in (16, 32): raise ValueError(f'sf_vec_size must be 16 or 32, and is {sf_vec_size}')
    return min(tile_shape_mnk[0], 128), _dsl.make_layout((8, 2, 2), stride=(1, 16, 8)), 32 if use_mxf8f6f4 else 64

class _Side:
    """The scale factors of A, which is side 0, or of B."""
    def __init__(self, side): self.side = side

    def fragments(self, tensor, tiled_mma):
        modes, warps = (self.side, 2), tiled_mma.thr_layout_vmnk
        tiles = _dsl.logical_divide(tensor, tuple([tiled_mma.permutation_mnk[i] for i in modes]))
        atoms = _dsl.zipped_divide(tiles, tuple([_dsl.make_layout(tiled_mma.shape_mnk[i]) for i in modes]))
        values = _scale_factor_values(tiled_mma.__value__, self.side)
        # Where an instruction has one factor for a row, the DSL keeps a mode for it and C++ does not.
        if tiled_mma.shape_mnk[2] == 32: values = _dsl.make_layout((values[0], _dsl.append_ones(values[1], 2)))
        held = _dsl.composition(atoms, (values, None))
        return _dsl.zipped_divide(held, (None, tuple([_dsl.make_layout(_dsl.size(warps, mode=[1 + i])) for i in modes])))

    def registers(self, tensor, thr_mma, tidx):
        place = thr_mma.thr_layout_vmnk.get_flat_coord(tidx)
        own = _dsl.make_tensor(tensor.iterator, self.fragments(tensor.layout, thr_mma))[(place[0], (place[1 + self.side], place[3])), (None, None)]
        own = _dsl.group_modes(_dsl.flatten(own), 0, 2)
        return _dsl.make_fragment_like(_dsl.group_modes(own, 1, 3) if self.side else own)

    def thread_values(self, tiled_mma):
        warps = tiled_mma.thr_layout_vmnk
        tile = _dsl.make_layout(tuple([tiled_mma.get_tile_size(i) for i in (self.side, 2)]))
        spread = _dsl.make_layout(tuple([_dsl.size(warps, mode=[i]) for i in (1, 2)]), stride=(1 - self.side, self.side))
        return _dsl.composition(_dsl.composition(self.fragments(tile, tiled_mma), ((None, (spread, None)), None)), (_dsl.right_inverse(warps), None))

thrfrg_SFA, partition_fragment_SFA, get_layoutSFA_TV, thrfrg_SFB, partition_fragment_SFB, get_layoutSFB_TV = [
    method for side in map(_Side, (0, 1)) for method in (side.fragments, side.registers, side.thread_values)]
`;
