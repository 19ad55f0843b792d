# C = A * B^T on Ampere's tensor cores: half inputs, float sums.
# It is pipelined-gemm.cu in the Python DSL, name for name.
#
# Data moves in three steps, each with its own split among the threads:
#   global -> shared      cp.async, several K tiles ahead    tG...
#   shared -> registers   ldmatrix, one K step ahead         tL...
#   registers -> C        mma                                tM...
#
# Usage: python pipelined-gemm.py [M N K]
import sys

import torch
import cutlass
import cutlass.cute as cute
from cutlass import Float16, Float32
from cutlass.cute.nvgpu import LoadCacheMode, cpasync, warp
from cutlass.cute.runtime import from_dlpack


class Gemm:
    def __init__(self, tile_m, tile_n, stages):
        self.tile = (tile_m, tile_n, 32)
        self.stages = stages

    @cute.jit
    def __call__(self, mA: cute.Tensor, mB: cute.Tensor, mC: cute.Tensor):
        tile_m, tile_n, tile_k = self.tile

        # A row of 32 halves spans half of the banks, so unswizzled, every
        # second row of an ldmatrix would collide.
        smem_atom = cute.make_composed_layout(
            cute.make_swizzle(2, 3, 3), 0,
            cute.make_layout((8, 32), stride=(32, 1)))
        smem_a = cute.tile_to_shape(
            smem_atom, (tile_m, tile_k, self.stages), (0, 1, 2))
        smem_b = cute.tile_to_shape(
            smem_atom, (tile_n, tile_k, self.stages), (0, 1, 2))

        # Four threads fetch one row, 16 bytes each.
        fetch = cute.make_tiled_copy_tv(
            cute.make_copy_atom(cpasync.CopyG2SOp(LoadCacheMode.GLOBAL),
                                Float16, num_bits_per_copy=128),
            cute.make_layout((32, 4), stride=(4, 1)),
            cute.make_layout((1, 8)))

        # 2x2 warps. N is widened to 32 so that B also fills an x4 ldmatrix.
        mma = cute.make_tiled_mma(
            warp.MmaF16BF16Op(Float16, Float32, (16, 8, 16)),
            atom_layout_mnk=(2, 2, 1),
            permutation_mnk=(32, 32, 16))

        self.gemm_kernel(mA, mB, mC, smem_a, smem_b, fetch, mma).launch(
            grid=(*cute.ceil_div(mC.shape, (tile_m, tile_n)), 1),
            block=(cute.size(mma), 1, 1))

    @cute.kernel
    def gemm_kernel(self, mA, mB, mC, smem_a, smem_b, fetch, mma):
        tidx, _, _ = cute.arch.thread_idx()
        bx, by, _ = cute.arch.block_idx()

        # This block's tile of C, and the strips of A and B that it needs.
        gA = cute.local_tile(mA, self.tile, (bx, by, None), (1, None, 1))
        gB = cute.local_tile(mB, self.tile, (bx, by, None), (None, 1, 1))
        gC = cute.local_tile(mC, self.tile, (bx, by, None), (1, 1, None))

        # A ring of stages in shared memory: (rows, K, stage).
        smem = cutlass.utils.SmemAllocator()
        sA = smem.allocate_tensor(Float16, smem_a, 16)
        sB = smem.allocate_tensor(Float16, smem_b, 16)

        # Global to shared: (vector, rows, K, tile or stage).
        my_fetch = fetch.get_slice(tidx)
        tGgA = my_fetch.partition_S(gA)
        tGsA = my_fetch.partition_D(sA)
        tGgB = my_fetch.partition_S(gB)
        tGsB = my_fetch.partition_D(sB)

        # The MMA's registers: (one instruction's values, rows, K step).
        my_mma = mma.get_slice(tidx)
        tMrA = mma.make_fragment_A(my_mma.partition_A(sA[None, None, 0]))
        tMrB = mma.make_fragment_B(my_mma.partition_B(sB[None, None, 0]))
        tMgC = my_mma.partition_C(gC)
        tMrC = mma.make_fragment_C(tMgC)
        tMrC.fill(0.0)

        # Shared to registers. retile regroups the MMA's registers.
        load = cute.make_copy_atom(
            warp.LdMatrix8x8x16bOp(num_matrices=4), Float16)
        load_a = cute.make_tiled_copy_A(load, mma)
        load_b = cute.make_tiled_copy_B(load, mma)
        tLsA = load_a.get_slice(tidx).partition_S(sA)
        tLrA = load_a.retile(tMrA)
        tLsB = load_b.get_slice(tidx).partition_S(sB)
        tLrB = load_b.retile(tMrB)

        tiles = cute.size(gA, mode=[2])
        steps = cute.size(tMrA, mode=[2])

        # Fill all stages but one.
        for ahead in cutlass.range_constexpr(self.stages - 1):
            self.start_fetch(fetch, tGgA, tGsA, tGgB, tGsB, ahead)

        for k in range(tiles):
            # After the wait, this thread's part of tile k has landed. After
            # the barrier everyone's has, and nobody still reads tile k - 1,
            # so its stage is free for the next fetch.
            cute.arch.cp_async_wait_group(self.stages - 2)
            cute.arch.sync_threads()
            self.start_fetch(
                fetch, tGgA, tGsA, tGgB, tGsB, k + self.stages - 1)

            stage = k % self.stages
            tLsA_now = tLsA[None, None, None, stage]
            tLsB_now = tLsB[None, None, None, stage]
            cute.copy(load_a, tLsA_now[None, None, 0], tLrA[None, None, 0])
            cute.copy(load_b, tLsB_now[None, None, 0], tLrB[None, None, 0])

            for step in cutlass.range_constexpr(steps):
                now, after = (None, None, step), (None, None, step + 1)
                # Load the next step's registers while the tensor cores work.
                if cutlass.const_expr(step + 1 < steps):
                    cute.copy(load_a, tLsA_now[after], tLrA[after])
                    cute.copy(load_b, tLsB_now[after], tLrB[after])
                cute.gemm(mma, tMrC, tMrA[now], tMrB[now], tMrC)

        cute.basic_copy(tMrC, tMgC)

    # Starts the copy of one K tile. Past the last tile it commits an empty
    # group, so that the wait always counts the same number of groups.
    @cute.jit
    def start_fetch(self, fetch, tGgA, tGsA, tGgB, tGsB, k_tile):
        if k_tile < cute.size(tGgA, mode=[3]):
            tile = (None, None, None, k_tile)
            slot = (None, None, None, k_tile % self.stages)
            cute.copy(fetch, tGgA[tile], tGsA[slot])
            cute.copy(fetch, tGgB[tile], tGsB[slot])
        cute.arch.cp_async_commit_group()


# Small whole numbers, so that every product and sum is exact.
def operand(rows, columns):
    numbers = torch.arange(rows * columns, device="cuda") % 7 - 3
    return numbers.to(torch.float16).reshape(rows, columns)


# The sizes are run-time, and each row is a multiple of 16 bytes.
def argument(matrix):
    return (from_dlpack(matrix, 16).mark_layout_dynamic(1)
            .mark_compact_shape_dynamic(1, divisibility=8))


if __name__ == "__main__":
    M, N, K = map(int, sys.argv[1:] or (512, 512, 512))

    # The kernel checks no bounds, so the tiles must fit exactly.
    if M % 64 or N % 64 or K % 32:
        sys.exit("M and N must be multiples of 64, and K of 32.")

    a, b = operand(M, K), operand(N, K)
    c = torch.empty(M, N, device="cuda")
    print(f"C ({M} x {N}) = A ({M} x {K}) * B^T ({N} x {K})")
    Gemm(64, 64, 3)(argument(a), argument(b), argument(c))
    torch.testing.assert_close(c, a.float() @ b.float().T)
