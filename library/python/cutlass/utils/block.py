# `cutlass.utils.tensormap_manager` and `cutlass.utils.block`
from dataclasses import dataclass as _dataclass
from enum import Enum as _Enum
from cutlass.cute.nvgpu import cpasync as _cpasync
import cutlass.cute as _dsl


class TensorMapUpdateMode(_Enum):
    GMEM, SMEM = 1, 2


@_dataclass(frozen=True)
class TensorMapManager:
    """Keeps tensor maps in memory. What they hold is not followed."""

    tensormap_update_mode: TensorMapUpdateMode
    bytes_per_tensormap: int

    def get_tensormap_ptr(self, ptr, address_space=None):
        return ptr

    def init_tensormap_from_atom(self, copy_atom, dst_ptr, warp_id):
        _dsl.arch.sync_warp()

    def update_tensormap(self, tensor_gmem, tma_copy_atom, tensormap_gmem_ptr, warp_id, tensormap_smem_ptr):
        _dsl.arch.sync_warp()

    def fence_tensormap_initialization(self):
        pass

    def fence_tensormap_update(self, tensormap_ptr):
        pass


def block_copy(tiled_copy, src, dst, **options):
    """Partitions a block's tile and copies it, by TMA or from shared memory to tensor memory."""
    # The compiler shares such a load among the cluster. Each block ends up with the tile that it would load alone.
    if options.pop('tma_multicast', {}).get('use_2cta_mma_inst') and not _is_inspecting():
        return _unknown('block_copy with tma_multicast for a pair of blocks is not followed')
    if isinstance(tiled_copy.op, _cpasync.TmaCopyOp):
        order = -1 if isinstance(tiled_copy.op, _cpasync.CopyG2STileBaseOp) else 1
        parts = map(
            _dsl.filter_zeros, _cpasync.tma_partition(tiled_copy, 0, _dsl.make_layout(1), *(src, dst)[::order])[::order]
        )
    else:
        own = tiled_copy.get_slice(0)
        parts = (
            _dsl.nvgpu.tcgen05.get_s2t_smem_desc_tensor(tiled_copy, own.partition_S(_dsl.filter_zeros(src))),
            own.partition_D(_dsl.filter_zeros(dst)),
        )
    _dsl.copy(tiled_copy, *parts, **options)
