# Epilogues that take an accumulator from tensor memory, one subtile at a time.
from cutlass.cutlass_dsl import jit as _jit
from cutlass.cute.nvgpu import cpasync as _cpasync, tcgen05 as _tcgen05
from cutlass.cute.typing import _under
import cutlass.cute as _dsl
import cutlass.utils.blackwell_helpers as _helpers


def transform_partitioned_tensor_layout(tensor):
    """Regroups ((atom M, atom N), M, N, …) as ((atom M, M), (atom N, N), …)."""

    def regrouped(modes):
        return (*zip(modes[0], modes[1:3]), *modes[3:])

    return _view(
        tensor,
        _under(tensor.layout, lambda plain: _dsl.make_layout(regrouped(plain.shape), stride=regrouped(plain.stride))),
    )


def _first(tensor, modes):
    return tensor[(None,) * modes + (0,) * (_dsl.rank(tensor) - modes)]


def epilogue_tmem_copy_and_partition(gemm_kernel, tidx, tAcc, tCgC, epi_tile, use_2cta_instrs):
    """The tiled load, the thread's part of the accumulator, and registers for one subtile."""
    kernel, subtiles = gemm_kernel, _dsl.flat_divide(tAcc, epi_tile)
    atom = _helpers.get_tmem_load_op(
        kernel.cta_tile_shape_mnk,
        kernel.c_layout,
        kernel.c_dtype,
        kernel.acc_dtype,
        epi_tile,
        use_2cta_instrs,
        tmem_warp_shape_mn=getattr(kernel, 'tmem_warp_shape_mn', None),
    )
    load = _tcgen05.make_tmem_copy(atom, _first(subtiles, 2))
    own = load.get_slice(tidx)
    return (
        load,
        own.partition_S(subtiles),
        _dsl.make_rmem_tensor(own.partition_D(_dsl.flat_divide(tCgC, epi_tile)).shape[:3], kernel.acc_dtype),
    )


def epilogue_smem_copy_and_partition(gemm_kernel, tiled_copy_t2r, tTR_rC, tidx, sC):
    """The tiled store to shared memory, with its source and its destination."""
    store = _dsl.make_tiled_copy_D(
        _helpers.get_smem_store_op(gemm_kernel.c_layout, gemm_kernel.c_dtype, gemm_kernel.acc_dtype, tiled_copy_t2r),
        tiled_copy_t2r,
    )
    return store, store.retile(tTR_rC), store.get_slice(tidx).partition_D(sC)


class _Subtiles:
    """One thread's way through a stage of the accumulator."""

    def __init__(self, kernel, tidx, accumulators, output, tile, stage, finish):
        self.tidx, self.tile, self.finish, output = tidx, tile, finish, transform_partitioned_tensor_layout(output)
        self.load, source, self.sums = epilogue_tmem_copy_and_partition(
            kernel, tidx, transform_partitioned_tensor_layout(accumulators), output, tile, kernel.use_2cta_instrs
        )
        self.source, self.output = _dsl.group_modes(source[(None,) * 5 + (stage,)], 3), _dsl.flat_divide(output, tile)
        self.count, self.results = (
            _dsl.size(self.source, mode=[3]),
            _dsl.make_rmem_tensor(self.sums.shape, kernel.c_dtype),
        )

    def own(self, subtiles):
        return self.load.get_slice(self.tidx).partition_D(subtiles)

    def fetch(self, i):
        _dsl.copy(self.load, self.source[None, None, None, i], self.sums)
        self.results.store(self.finish(self.sums.load().to(self.results.element_type)))


def _release(pipeline, state):
    with _dsl.arch.elect_one():
        pipeline.consumer_release(state)
    state.advance()


@_jit
def epilogue_tma_store(
    gemm_kernel,
    epi_tidx,
    warp_idx,
    tma_atom_c,
    tCtAcc_base,
    sC,
    tCgC_base,
    epi_tile,
    num_tiles_executed,
    epilogue_op,
    mma_tile_coord_mnl,
    acc_consumer_state,
    acc_pipeline,
    c_pipeline,
):
    """Stores a tile through the stages of sC, by TMA. Gives the state, moved on."""
    tiles, warps = (
        _Subtiles(gemm_kernel, epi_tidx, tCtAcc_base, tCgC_base, epi_tile, acc_consumer_state.index, epilogue_op),
        gemm_kernel.epilogue_warp_id,
    )
    store, registers, stages = epilogue_smem_copy_and_partition(gemm_kernel, tiles.load, tiles.results, epi_tidx, sC)
    boxes, places = _cpasync.tma_partition(
        tma_atom_c, 0, _dsl.make_layout(1), _dsl.group_modes(sC, 0, 2), _dsl.group_modes(tiles.output, 0, 2)
    )
    places = _dsl.group_modes(places[(None, None, None, *mma_tile_coord_mnl)], 1)

    def meet():
        _dsl.arch.barrier(barrier_id=gemm_kernel.epilog_sync_bar_id, number_of_threads=32 * len(warps))

    acc_pipeline.consumer_wait(acc_consumer_state)
    for i in range(tiles.count):
        stage = (num_tiles_executed * tiles.count + i) % gemm_kernel.num_c_stage
        tiles.fetch(i)
        _dsl.copy(store, registers, stages[None, None, None, stage])
        meet()
        if warp_idx == warps[0]:
            _dsl.copy(tma_atom_c, boxes[None, stage], places[None, i])
            c_pipeline.producer_commit()
            c_pipeline.producer_acquire()
        meet()
    meet()
    _release(acc_pipeline, acc_consumer_state)
    return acc_consumer_state


def _inside(coordinates, shape):
    """Whether each vector starts inside the shape."""
    firsts = coordinates[0, None, None]
    holds = _dsl.make_rmem_tensor((1, *firsts.shape), _dsl.Boolean)
    for i in range(_dsl.size(firsts)):
        holds[i] = _dsl.elem_less(firsts[i], shape)
    return holds


@_jit
def epilogue(
    gemm_kernel,
    epi_tidx,
    tCtAcc_base,
    tCgC_base,
    epi_tile,
    epilogue_op,
    mma_tile_coord_mnl,
    acc_consumer_state,
    acc_pipeline,
    tCcC_base=None,
    mC_mnl=None,
    overlapping_accum=False,
):
    """Stores a tile straight from registers, inside mC_mnl if that is given with its coordinates. Gives the state, moved on."""
    state = acc_consumer_state
    tiles = _Subtiles(
        gemm_kernel,
        epi_tidx,
        tCtAcc_base,
        tCgC_base,
        epi_tile,
        state.phase if overlapping_accum else state.index,
        epilogue_op,
    )

    def of_tile(partition):
        return _dsl.group_modes(partition[(None,) * 5 + tuple(mma_tile_coord_mnl)], 3)

    whole = tiles.own(tiles.output)
    run = _dsl.size(_dsl.max_common_layout(tiles.results.layout, _first(whole, 3).layout))
    store = _dsl.make_copy_atom(
        _dsl.nvgpu.CopyR2GOp(),
        gemm_kernel.c_dtype,
        num_bits_per_copy=min(8 * whole.iterator.alignment, run * gemm_kernel.c_dtype.width, 256),
    )
    places = of_tile(whole)
    coordinates = (
        None
        if tCcC_base is None or mC_mnl is None
        else of_tile(tiles.own(_dsl.flat_divide(transform_partitioned_tensor_layout(tCcC_base), epi_tile)))
    )
    # Two overlapping accumulators share their middle columns, which are read first so that the next MMAs can start.
    goes_back, last = (
        (state.phase == 0, gemm_kernel.iter_acc_early_release_in_epilogue)
        if overlapping_accum
        else (False, tiles.count - 1)
    )
    acc_pipeline.consumer_wait(state)
    for step in range(tiles.count):
        i = tiles.count - 1 - step if goes_back else step
        tiles.fetch(i)
        if step == last:
            with _dsl.arch.elect_one():
                acc_pipeline.consumer_release(state)
        _dsl.copy(
            store,
            tiles.results,
            places[None, None, None, i],
            pred=None if coordinates is None else _inside(coordinates[None, None, None, i], mC_mnl.shape),
        )
    state.advance()
    return state
