# C = A Bᵀ on Hopper: a producer warp feeds a warpgroup through TMA, and a cluster of two blocks shares each tile of B.
import torch
import cutlass
import cutlass.cute as cute
import cutlass.pipeline as pipeline
import cutlass.utils as utils
import cutlass.utils.hopper_helpers as sm90_utils
from cutlass.cute.nvgpu import cpasync, warpgroup
from cutlass.cute.runtime import from_dlpack

TILE, STAGES, CLUSTER = (64, 32, 32), 2, (2, 1, 1)
HALF, SUM, ROWS = cutlass.Float16, cutlass.Float32, utils.LayoutEnum.ROW_MAJOR


@cute.kernel
def gemm(mma, load_a, mA, load_b, mB, store_c, mC, a_layout, b_layout, c_layout, tiles):
    tidx, _, _ = cute.arch.thread_idx()
    warp = cute.arch.warp_idx()
    smem = utils.SmemAllocator()
    sA = smem.allocate_tensor(HALF, a_layout.outer, 1024, a_layout.inner)
    sB = smem.allocate_tensor(HALF, b_layout.outer, 1024, b_layout.inner)
    sC = smem.allocate_tensor(HALF, c_layout.outer, 1024, c_layout.inner)
    blocks = cute.make_layout((1, *CLUSTER))
    rank = cute.arch.block_idx_in_cluster()
    producer, consumer = pipeline.PipelineTmaAsync.create(
        num_stages=STAGES,
        producer_group=pipeline.CooperativeGroup(pipeline.Agent.Thread),
        consumer_group=pipeline.CooperativeGroup(pipeline.Agent.Warp, 4),
        enable_multicast_signaling=True,
        tx_count=(cute.cosize(a_layout) + cute.cosize(b_layout)) * 2 // STAGES,
        cta_layout_vmnk=blocks,
    ).make_participants()

    gA = cute.local_tile(mA, (TILE[0], TILE[2]), (None, None))
    gB = cute.local_tile(mB, (TILE[1], TILE[2]), (None, None))
    gC = cute.local_tile(mC, TILE[:2], (None, None))
    alone = cute.make_layout(1)
    tAsA, tAgA = cpasync.tma_partition(load_a, 0, alone, cute.group_modes(sA, 0, 2), cute.group_modes(gA, 0, 2))
    tBsB, tBgB = cpasync.tma_partition(load_b, rank, cute.make_layout(2), cute.group_modes(sB, 0, 2), cute.group_modes(gB, 0, 2))
    tCsC, tCgC = cpasync.tma_partition(store_c, 0, alone, cute.group_modes(sC, 0, 2), cute.group_modes(gC, 0, 2))
    sharers = cpasync.create_tma_multicast_mask(blocks, blocks.get_flat_coord(rank), mcast_mode=1)
    scheduler = utils.StaticPersistentTileScheduler.create(tiles, cute.arch.block_idx(), cute.arch.grid_dim())
    work = scheduler.initial_work_tile_info()
    steps = cute.size(gA, mode=[3])

    if warp == 4:
        while work.is_valid_tile:
            m, n, _ = work.tile_idx
            for k in range(steps):
                empty = producer.acquire_and_advance()
                cute.copy(load_a, tAgA[None, m, k], tAsA[None, empty.index], tma_bar_ptr=empty.barrier)
                cute.copy(load_b, tBgB[None, n, k], tBsB[None, empty.index], tma_bar_ptr=empty.barrier, mcast_mask=sharers)
            scheduler.advance_to_next_work()
            work = scheduler.get_current_work()
        producer.tail()

    if warp < 4:
        own = mma.get_slice(tidx)
        tCrA = mma.make_fragment_A(own.partition_A(sA))
        tCrB = mma.make_fragment_B(own.partition_B(sB))
        sums = cute.make_rmem_tensor(mma.partition_shape_C(TILE[:2]), SUM)
        halves = cute.make_rmem_tensor_like(sums, HALF)
        stmatrix = cute.make_tiled_copy_C(sm90_utils.get_smem_store_op(ROWS, HALF, SUM), mma)
        tRsC = stmatrix.get_slice(tidx).partition_D(sC[None, None, 0])
        consumers = pipeline.NamedBarrier(1, 128)
        stores = pipeline.PipelineTmaStore.create(num_stages=1, producer_group=pipeline.CooperativeGroup(pipeline.Agent.Thread))
        while work.is_valid_tile:
            m, n, _ = work.tile_idx
            mma.set(warpgroup.Field.ACCUMULATE, False)
            for k in range(steps):
                full = consumer.wait_and_advance()
                warpgroup.fence()
                for i in cutlass.range_constexpr(cute.size(tCrA, mode=[2])):
                    cute.gemm(mma, sums, tCrA[None, None, i, full.index], tCrB[None, None, i, full.index], sums)
                    mma.set(warpgroup.Field.ACCUMULATE, True)
                warpgroup.commit_group()
                warpgroup.wait_group(0)
                full.release()
            halves.store(sums.load().to(HALF))
            cute.copy(stmatrix, stmatrix.retile(halves), tRsC)
            cute.arch.fence_view_async_shared()
            consumers.arrive_and_wait()
            if warp == 0:
                cute.copy(store_c, tCsC[None, 0], tCgC[None, m, n])
                stores.producer_commit()
                stores.producer_acquire()
            consumers.arrive_and_wait()
            scheduler.advance_to_next_work()
            work = scheduler.get_current_work()


@cute.jit
def launch(a, b, c):
    major = ROWS.sm90_mma_major_mode()
    mma = sm90_utils.make_trivial_tiled_mma(HALF, HALF, major, major, SUM, (1, 1, 1), TILE[:2])
    a_layout = sm90_utils.make_smem_layout_a(ROWS, TILE, HALF, STAGES)
    b_layout = sm90_utils.make_smem_layout_b(ROWS, TILE, HALF, STAGES)
    c_layout = sm90_utils.make_smem_layout_epi(HALF, ROWS, TILE[:2], 1)
    load_a = cpasync.make_tiled_tma_atom(cpasync.CopyBulkTensorTileG2SOp(), a, a_layout, (TILE[0], TILE[2]))
    load_b = cpasync.make_tiled_tma_atom(cpasync.CopyBulkTensorTileG2SMulticastOp(), b, b_layout, TILE[1:], num_multicast=2)
    store_c = cpasync.make_tiled_tma_atom(cpasync.CopyBulkTensorTileS2GOp(), c, c_layout, TILE[:2])
    tiles = utils.PersistentTileSchedulerParams((*cute.ceil_div(c.shape, TILE[:2]), 1), CLUSTER)
    grid = utils.StaticPersistentTileScheduler.get_grid_shape(tiles, 1)
    gemm(mma, *load_a, *load_b, *store_c, a_layout, b_layout, c_layout, tiles).launch(grid=grid, block=(160, 1, 1), cluster=CLUSTER)


a, b = [torch.randint(-2, 3, (rows, 96), device="cuda").half() for rows in (120, 56)]
c = torch.zeros(120, 56, dtype=torch.float16, device="cuda")
launch(*[from_dlpack(x, assumed_align=16).mark_layout_dynamic() for x in (a, b, c)])
print(torch.equal(c.float(), a.float() @ b.float().T))
