# C = A Bᵀ on Blackwell: a pair of blocks shares each MMA, whose sums are in tensor memory.
import torch
import cutlass
import cutlass.cute as cute
import cutlass.pipeline as pipeline
import cutlass.utils as utils
from cutlass.cute.nvgpu import OperandMajorMode, cpasync, tcgen05
from cutlass.cute.runtime import from_dlpack

TILE, STAGES = (256, 32, 32), 2


@cute.kernel
def gemm(mma, a, b, mC):
    tidx, _, _ = cute.arch.thread_idx()
    rank = cute.arch.block_idx_in_cluster()
    smem = utils.SmemAllocator()
    sA, sB = [smem.allocate_tensor(cutlass.Float16, x.smem_layout.outer, 1024, x.smem_layout.inner) for x in (a, b)]
    tmem = utils.TmemAllocator(barrier_for_retrieve=pipeline.NamedBarrier(1, 128), is_two_cta=True)
    pair, one = cute.make_layout((2, 1, 1, 1)), pipeline.CooperativeGroup(pipeline.Agent.Thread)
    loads, operands = pipeline.PipelineTmaUmma.create(
        num_stages=STAGES, producer_group=one, consumer_group=one, tx_count=2 * (TILE[0] + TILE[1]) * TILE[2], cta_layout_vmnk=pair
    ).make_participants()
    sums, results = pipeline.PipelineUmmaAsync.create(
        num_stages=1, producer_group=one, consumer_group=pipeline.CooperativeGroup(pipeline.Agent.Warp, 8), cta_layout_vmnk=pair
    ).make_participants()

    own = mma.get_slice(rank)
    tCgA = own.partition_A(cute.local_tile(a.tma_tensor, TILE, (0, 0, None), proj=(1, None, 1)))
    tCgB = own.partition_B(cute.local_tile(b.tma_tensor, TILE, (0, 0, None), proj=(None, 1, 1)))
    tAsA, tAgA = cpasync.tma_partition(a.atom, 0, cute.make_layout(1), cute.group_modes(sA, 0, 3), cute.group_modes(tCgA, 0, 3))
    tBsB, tBgB = cpasync.tma_partition(b.atom, 0, cute.make_layout(1), cute.group_modes(sB, 0, 3), cute.group_modes(tCgB, 0, 3))
    tCrA, tCrB = mma.make_fragment_A(sA), mma.make_fragment_B(sB)
    shaped = mma.make_fragment_C(mma.partition_shape_C(TILE[:2]))
    tCtC = tmem.reserve(utils.get_num_tmem_alloc_cols(shaped)).allocate_tensor(shaped.layout, cutlass.Float32)

    if cute.arch.warp_idx() == 0:
        for k in range(cute.size(tAgA, mode=[1])):
            empty = loads.acquire_and_advance()
            cute.copy(a.atom, tAgA[None, k], tAsA[None, empty.index], tma_bar_ptr=empty.barrier)
            cute.copy(b.atom, tBgB[None, k], tBsB[None, empty.index], tma_bar_ptr=empty.barrier)
            if rank == 0:
                full = operands.wait_and_advance()
                mma.set(tcgen05.Field.ACCUMULATE, k > 0)
                cute.gemm(mma, tCtC, tCrA[None, None, None, full.index], tCrB[None, None, None, full.index], tCtC)
                full.release()
        if rank == 0:
            sums.acquire_and_advance().commit()

    done = results.wait_and_advance()
    load = tcgen05.make_tmem_copy(cute.make_copy_atom(tcgen05.Ld32x32bOp(tcgen05.Repetition.x32), cutlass.Float32), tCtC)
    tDgC = load.get_slice(tidx).partition_D(own.partition_C(mC))
    tDrC = cute.make_rmem_tensor(tDgC.shape, cutlass.Float32)
    cute.copy(load, load.get_slice(tidx).partition_S(tCtC), tDrC)
    cute.autovec_copy(tDrC, tDgC)
    done.release()
    cute.arch.sync_threads()
    tmem.free(tCtC.iterator)


@cute.jit
def launch(a, b, c):
    major = OperandMajorMode.K
    mma = utils.sm100.make_trivial_tiled_mma(cutlass.Float16, cutlass.Float16, major, major, cutlass.Float32, tcgen05.CtaGroup.TWO, TILE[:2])
    op = utils.sm100.cluster_shape_to_tma_atom_A((2, 1), mma.thr_id)
    load_a = cute.nvgpu.make_tiled_tma_atom_A(op, a, utils.sm100.make_smem_layout_a(mma, TILE, cutlass.Float16, STAGES), TILE, mma)
    load_b = cute.nvgpu.make_tiled_tma_atom_B(op, b, utils.sm100.make_smem_layout_b(mma, TILE, cutlass.Float16, STAGES), TILE, mma)
    gemm(mma, load_a, load_b, c).launch(grid=(2, 1, 1), block=(128, 1, 1), cluster=(2, 1, 1))


a, b = [torch.randint(-2, 3, (rows, 96), device="cuda").half() for rows in TILE[:2]]
c = torch.zeros(TILE[:2], device="cuda")
launch(*[from_dlpack(x, assumed_align=16) for x in (a, b, c)])
print(torch.equal(c, a.float() @ b.float().T))
