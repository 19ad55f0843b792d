# The part of `blackwell_helpers` for SM120, whose MMAs take their scale factors from registers.
import cutlass.cute as _dsl


def get_permutation_mnk(tile_shape_mnk, sf_vec_size, use_mxf8f6f4):
    if sf_vec_size not in (16, 32):
        raise ValueError(f'sf_vec_size must be 16 or 32, and is {sf_vec_size}')
    return min(tile_shape_mnk[0], 128), _dsl.make_layout((8, 2, 2), stride=(1, 16, 8)), 32 if use_mxf8f6f4 else 64


class _Side:
    """The scale factors of A, which is side 0, or of B."""

    def __init__(self, side):
        self.side = side

    def fragments(self, tensor, tiled_mma):
        modes, warps = (self.side, 2), tiled_mma.thr_layout_vmnk
        tiles = _dsl.logical_divide(tensor, tuple([tiled_mma.permutation_mnk[i] for i in modes]))
        atoms = _dsl.zipped_divide(tiles, tuple([_dsl.make_layout(tiled_mma.shape_mnk[i]) for i in modes]))
        values = _scale_factor_values(tiled_mma.__value__, self.side)
        # Where an instruction has one factor for a row, the DSL keeps a mode for it and C++ does not.
        if tiled_mma.shape_mnk[2] == 32:
            values = _dsl.make_layout((values[0], _dsl.append_ones(values[1], 2)))
        held = _dsl.composition(atoms, (values, None))
        return _dsl.zipped_divide(
            held, (None, tuple([_dsl.make_layout(_dsl.size(warps, mode=[1 + i])) for i in modes]))
        )

    def registers(self, tensor, thr_mma, tidx):
        place = thr_mma.thr_layout_vmnk.get_flat_coord(tidx)
        own = _dsl.make_tensor(tensor.iterator, self.fragments(tensor.layout, thr_mma))[
            (place[0], (place[1 + self.side], place[3])), (None, None)
        ]
        own = _dsl.group_modes(_dsl.flatten(own), 0, 2)
        return _dsl.make_fragment_like(_dsl.group_modes(own, 1, 3) if self.side else own)

    def thread_values(self, tiled_mma):
        warps = tiled_mma.thr_layout_vmnk
        tile = _dsl.make_layout(tuple([tiled_mma.get_tile_size(i) for i in (self.side, 2)]))
        spread = _dsl.make_layout(
            tuple([_dsl.size(warps, mode=[i]) for i in (1, 2)]), stride=(1 - self.side, self.side)
        )
        return _dsl.composition(
            _dsl.composition(self.fragments(tile, tiled_mma), ((None, (spread, None)), None)),
            (_dsl.right_inverse(warps), None),
        )


thrfrg_SFA, partition_fragment_SFA, get_layoutSFA_TV, thrfrg_SFB, partition_fragment_SFB, get_layoutSFB_TV = [
    method for side in map(_Side, (0, 1)) for method in (side.fragments, side.registers, side.thread_values)
]
