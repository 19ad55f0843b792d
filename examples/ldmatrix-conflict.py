# C = A * B^T for one 32x32 tile, with K = 64.
#
# A row of 64 halves is 128 bytes, so every row starts in
# bank 0. That suits cp.async, which fills whole rows. But
# ldmatrix takes 16 bytes from each of eight rows, and they
# all fall in the same four banks.
import torch
import cutlass
import cutlass.cute as cute
from cutlass import Float16, Float32
from cutlass.cute.nvgpu import cpasync, warp
from cutlass.cute.runtime import from_dlpack


@cute.kernel
def multiply(gA: cute.Tensor, gB: cute.Tensor, gC: cute.Tensor):
    tidx, _, _ = cute.arch.thread_idx()

    smem_layout = cute.make_layout((32, 64), stride=(64, 1))
    smem = cutlass.utils.SmemAllocator()
    sA = smem.allocate_tensor(Float16, smem_layout, 128)
    sB = smem.allocate_tensor(Float16, smem_layout, 128)

    # Global to shared: eight threads fetch one row.
    fetch = cute.make_tiled_copy_tv(
        cute.make_copy_atom(
            cpasync.CopyG2SOp(), Float16, num_bits_per_copy=128),
        cute.make_layout((16, 8), stride=(8, 1)),
        cute.make_layout((1, 8)))
    my_fetch = fetch.get_slice(tidx)
    tGgA = my_fetch.partition_S(gA)
    tGsA = my_fetch.partition_D(sA)
    tGgB = my_fetch.partition_S(gB)
    tGsB = my_fetch.partition_D(sB)
    cute.copy(fetch, tGgA, tGsA)
    cute.copy(fetch, tGgB, tGsB)
    cute.arch.cp_async_commit_group()
    cute.arch.cp_async_wait_group(0)
    cute.arch.sync_threads()

    # Shared to registers, as the MMA wants them.
    mma = cute.make_tiled_mma(
        warp.MmaF16BF16Op(Float16, Float32, (16, 8, 16)),
        atom_layout_mnk=(2, 2, 1),
        permutation_mnk=(32, 32, 16))
    my_mma = mma.get_slice(tidx)
    tMrA = mma.make_fragment_A(my_mma.partition_A(sA))
    tMrB = mma.make_fragment_B(my_mma.partition_B(sB))

    load = cute.make_copy_atom(
        warp.LdMatrix8x8x16bOp(num_matrices=4), Float16)
    load_a = cute.make_tiled_copy_A(load, mma)
    load_b = cute.make_tiled_copy_B(load, mma)
    tLsA = load_a.get_slice(tidx).partition_S(sA)
    tLsB = load_b.get_slice(tidx).partition_S(sB)
    tLrA = load_a.retile(tMrA)
    tLrB = load_b.retile(tMrB)
    cute.copy(load_a, tLsA, tLrA)
    cute.copy(load_b, tLsB, tLrB)

    tMgC = my_mma.partition_C(gC)
    tMrC = mma.make_fragment_C(tMgC)
    tMrC.fill(0.0)
    cute.gemm(mma, tMrC, tMrA, tMrB, tMrC)
    cute.autovec_copy(tMrC, tMgC)


@cute.jit
def launch(a: cute.Tensor, b: cute.Tensor, c: cute.Tensor):
    multiply(a, b, c).launch(grid=(1, 1, 1), block=(128, 1, 1))


a = torch.empty(32, 64, dtype=torch.float16, device="cuda")
b = torch.empty(32, 64, dtype=torch.float16, device="cuda")
c = torch.empty(32, 32, dtype=torch.float32, device="cuda")
launch(from_dlpack(a, 16), from_dlpack(b, 16), from_dlpack(c, 16))
