# Each stage has a `full` barrier and an `empty` one. The classes differ in who arrives on them, and in which blocks.
from dataclasses import dataclass as _dataclass
from cutlass.cutlass_dsl import Boolean as _Boolean, Int16 as _Int16, Int32 as _Int32, jit as _jit
from cutlass.pipeline.helpers import *
from cutlass.cute.nvgpu import CtaGroup as _CtaGroup
import cutlass.cute as _dsl
import cutlass.cute.arch as _gpu


class _Cluster:
    """The blocks as (V, M, N, K), where V counts those of one MMA, and this block's place among them."""

    def __init__(self, layout=None, mcast_mode_mn=(1, 1)):
        self.layout, self.rank = (
            _dsl.make_layout((1, 1, 1, 1)) if layout is None else layout,
            _gpu.block_idx_in_cluster(),
        )
        if not _is_static(self.layout):
            raise ValueError(f'cta_layout_vmnk must be static, and is {layout}')
        self.blocks, self.pair = _dsl.size(self.layout), _dsl.size(self.layout, mode=[0])
        self.group = _CtaGroup(min(self.pair, 2))
        # A's tile is shared along N, and B's along M.
        self.shared_along = [mode for mode, is_shared in zip((2, 1), mcast_mode_mn) if is_shared]
        if not self.shared_along:
            raise ValueError('mcast_mode_mn needs a 1 for M or for N')

    def is_leader(self):
        return self.pair == 1 or _gpu.block_idx()[0] % self.pair == 0

    def leader(self):
        return None if self.pair == 1 else self.rank - self.rank % self.pair

    def _along(self, *modes):
        return _Int16(_cute.create_tma_multicast_mask[modes](self.layout, self.layout.get_flat_coord(self.rank)))

    def pair_mask(self):
        return None if self.blocks == 1 else self._along(0)

    def sharers_mask(self, *whole):
        """The blocks whose loads fill this one's stages."""
        return (
            None
            if self.blocks == 1
            else self._along(*whole, self.shared_along[0]) | self._along(*whole, self.shared_along[-1])
        )

    def signal(self, tidx, *whole):
        """Lane r of each warp tells block r that a stage is empty, if that is a sharer. Gives the rank, and whether this thread does."""
        lane = (_gpu.thread_idx()[0] if tidx is None else tidx) % 32
        if self.blocks == 1:
            return None, lane == 0
        return lane % self.blocks, ((_Int32(self.sharers_mask(*whole)) & 0xFFFF) >> lane & 1) == 1

    def signallers(self, group, are_counted):
        """With enable_multicast_signaling the group is the consumers themselves, and the arrivals are counted from it."""
        if not are_counted:
            return group
        threads = group._threads()
        if isinstance(threads, int) and threads % 32:
            raise ValueError(
                f'with enable_multicast_signaling the consumers are whole warps, and these are {threads} threads'
            )
        return CooperativeGroup(
            Agent.Thread,
            threads // 32 * (1 + sum(_dsl.size(self.layout, mode=[mode]) - 1 for mode in self.shared_along)),
        )


def _storage(given, barriers):
    if given is not None and not isinstance(given, _dsl.Pointer):
        raise TypeError('barrier_storage must be a pointer. Write storage.barriers.data_ptr()')
    return alloc_reserved_mbarrier(barriers, multiplier=1) if given is None else given.align(8)


def _ring(producer, consumer, blocks=1, tx_count=0, *, num_stages, barrier_storage=None, defer_sync=False, name=''):
    """The first three fields of a pipeline."""
    start = _storage(barrier_storage, 2 * num_stages)
    made = (
        MbarrierArray(start, num_stages, producer, tx_count),
        MbarrierArray(start + num_stages, num_stages, consumer),
        num_stages,
    )
    if not defer_sync:
        agent_sync(Agent.ThreadBlock if blocks == 1 else Agent.ThreadBlockCluster)
    return made


@_jit
def _wait(barriers, state, token):
    if token is None or _is_unknown(token) or not _Boolean(token):
        barriers.wait(state.index, state.phase)


@_jit
def _arrive_if(condition, barriers, state, dst=None):
    if condition:
        barriers.arrive(state.index, dst)


@_dataclass(frozen=True)
class PipelineAsync:
    """Threads fill the stages, and threads empty them."""

    sync_object_full: SyncObject
    sync_object_empty: SyncObject
    num_stages: int
    producer_mask: _Int32
    consumer_mask: _Int32
    _filled_by = PipelineOp.AsyncThread

    @staticmethod
    def _make_sync_object(barrier_storage, num_stages, agent, tx_count=0, **names):
        return (
            TmaStoreFence(num_stages)
            if agent[0] is PipelineOp.TmaStore
            else MbarrierArray(barrier_storage, num_stages, agent, tx_count)
        )

    @classmethod
    def create(cls, *, producer_group, consumer_group, producer_mask=None, consumer_mask=None, **ring):
        return cls(
            *_ring((cls._filled_by, producer_group), (PipelineOp.AsyncThread, consumer_group), **ring),
            producer_mask,
            consumer_mask,
        )

    def producer_try_acquire(self, state):
        return self.sync_object_empty.try_wait(state.index, state.phase)

    def producer_acquire(self, state, try_acquire_token=None):
        _wait(self.sync_object_empty, state, try_acquire_token)

    def producer_commit(self, state):
        self.sync_object_full.arrive(state.index, self.producer_mask)

    def producer_get_barrier(self, state):
        return self.sync_object_full.get_barrier(state.index)

    def consumer_try_wait(self, state):
        return self.sync_object_full.try_wait(state.index, state.phase)

    def consumer_wait(self, state, try_wait_token=None):
        _wait(self.sync_object_full, state, try_wait_token)

    def consumer_release(self, state):
        self.sync_object_empty.arrive(state.index, self.consumer_mask)

    def consumer_get_barrier(self, state):
        return self.sync_object_empty.get_barrier(state.index)

    def producer_tail(self, state):
        """Waits until every stage is empty, so that no arrival comes after the block has ended."""
        for _ in range(self.num_stages):
            _wait(self.sync_object_empty, state, None)
            state.advance()

    def make_producer(self):
        return PipelineProducer(
            self, make_pipeline_state(PipelineUserType.Producer, self.num_stages), self.sync_object_full.cg
        )

    def make_consumer(self):
        return PipelineConsumer(
            self, make_pipeline_state(PipelineUserType.Consumer, self.num_stages), self.sync_object_empty.cg
        )

    def make_participants(self):
        return self.make_producer(), self.make_consumer()


class PipelineCpAsync(PipelineAsync):
    _filled_by = PipelineOp.AsyncLoad


class _FilledByTma(PipelineAsync):
    is_leader_cta = True

    def producer_commit(self, state):
        """TMA ends the phase itself, with its last byte."""

    @_jit
    def producer_acquire(self, state, try_acquire_token=None, *, expected_tx=None):
        _wait(self.sync_object_empty, state, try_acquire_token)
        if self.is_leader_cta:
            self.sync_object_full.arrive_and_expect_tx(
                state.index, self.sync_object_full.tx_count if expected_tx is None else expected_tx
            )


@_dataclass(frozen=True)
class PipelineTmaAsync(_FilledByTma):
    """TMA fills the stages, and one lane of each consumer warp frees them in each block that loads them."""

    is_signaling_thread: _Boolean
    is_signalling_thread = property(lambda self: self.is_signaling_thread)

    def consumer_release(self, state):
        _arrive_if(self.is_signaling_thread, self.sync_object_empty, state, self.consumer_mask)

    @staticmethod
    def init_empty_barrier_arrive_signal(cta_layout_vmnk, tidx, mcast_mode_mn=(1, 1)):
        rank, signals = _Cluster(cta_layout_vmnk, mcast_mode_mn).signal(tidx)
        return _Int32(0) if rank is None else rank, signals

    @staticmethod
    def create(
        *,
        producer_group,
        consumer_group,
        tx_count,
        cta_layout_vmnk=None,
        tidx=None,
        mcast_mode_mn=(1, 1),
        enable_multicast_signaling=False,
        **ring,
    ):
        cluster = _Cluster(cta_layout_vmnk, mcast_mode_mn)
        consumer = PipelineOp.AsyncThread, cluster.signallers(consumer_group, enable_multicast_signaling)
        return PipelineTmaAsync(
            *_ring((PipelineOp.TmaLoad, producer_group), consumer, cluster.blocks, tx_count, **ring),
            None,
            *cluster.signal(tidx),
        )


@_dataclass(frozen=True)
class PipelineTmaUmma(_FilledByTma):
    """TMA fills the stages, and tcgen05 MMAs free them. A pair's loads report to its even block."""

    is_leader_cta: bool
    cta_group: _CtaGroup

    @staticmethod
    def create(
        *,
        producer_group,
        consumer_group,
        tx_count,
        cta_layout_vmnk=None,
        mcast_mode_mn=(1, 1),
        enable_multicast_signaling=False,
        **ring,
    ):
        cluster = _Cluster(cta_layout_vmnk, mcast_mode_mn)
        consumer, mask = (
            (PipelineOp.TCGen05Mma, cluster.signallers(consumer_group, enable_multicast_signaling)),
            cluster.sharers_mask(0),
        )
        return PipelineTmaUmma(
            *_ring((PipelineOp.TmaLoad, producer_group), consumer, cluster.blocks, tx_count, **ring),
            mask,
            mask,
            cluster.is_leader(),
            cluster.group,
        )


@_dataclass(frozen=True)
class PipelineTmaMultiConsumersAsync(_FilledByTma):
    """TMA fills the stages, and both MMAs and threads read them."""

    is_leader_cta: bool
    sync_object_empty_umma: SyncObject
    sync_object_empty_async: SyncObject
    cta_group: _CtaGroup
    consumer_dst_rank_async: _Int32 = None
    is_signaling_thread: _Boolean = True

    @staticmethod
    def create(
        *,
        producer_group,
        consumer_group_umma,
        consumer_group_async,
        tx_count,
        cta_layout_vmnk=None,
        mcast_mode_mn=(1, 1),
        tidx=None,
        enable_multicast_signaling=False,
        force_deprecated_per_lane_signaling=None,
        **ring,
    ):
        cluster, every_lane = _Cluster(cta_layout_vmnk, mcast_mode_mn), force_deprecated_per_lane_signaling
        groups = [
            cluster.signallers(group, enable_multicast_signaling)
            for group in (consumer_group_umma, consumer_group_async)
        ]
        if every_lane is None:
            every_lane = not enable_multicast_signaling and any(
                group.agent is Agent.Thread and group.size % 32 == 0 for group in groups
            )
        if every_lane and cluster.blocks > 1:
            raise ValueError('in a cluster only one lane of each warp arrives. Count the warps, and not the threads')
        both = PipelineOp.Composite, CooperativeGroup(Agent.Thread, sum(group._threads() for group in groups))
        full, empty, stages = _ring((PipelineOp.TmaLoad, producer_group), both, cluster.blocks, tx_count, **ring)
        views = map(empty.recast_to_new_op_type, (PipelineOp.TCGen05Mma, PipelineOp.AsyncThread))
        return PipelineTmaMultiConsumersAsync(
            full,
            empty,
            stages,
            None,
            cluster.sharers_mask(0),
            cluster.is_leader(),
            *views,
            cluster.group,
            *(() if every_lane else cluster.signal(tidx, 0)),
        )

    def make_participants(self):
        return (*super().make_participants(), None)

    def consumer_release(self, state, op_type=PipelineOp.TCGen05Mma):
        if op_type is PipelineOp.TCGen05Mma:
            self.sync_object_empty_umma.arrive(state.index, self.consumer_mask)
        else:
            _arrive_if(self.is_signaling_thread, self.sync_object_empty_async, state, self.consumer_dst_rank_async)


@_dataclass(frozen=True)
class PipelineAsyncUmma(PipelineAsync):
    """Threads fill the stages, and tcgen05 MMAs free them."""

    cta_group: _CtaGroup

    @staticmethod
    def create(*, producer_group, consumer_group, cta_layout_vmnk=None, **ring):
        cluster = _Cluster(cta_layout_vmnk)
        made = _ring(
            (PipelineOp.AsyncThread, producer_group), (PipelineOp.TCGen05Mma, consumer_group), cluster.blocks, **ring
        )
        return PipelineAsyncUmma(
            *made, cluster.leader(), None if cluster.pair == 1 else cluster.pair_mask(), cluster.group
        )


@_dataclass(frozen=True)
class PipelineUmmaAsync(PipelineAsync):
    """tcgen05 MMAs fill the stages, which are accumulators, and threads free them."""

    cta_group: _CtaGroup

    @staticmethod
    def create(*, producer_group, consumer_group, cta_layout_vmnk=None, **ring):
        cluster = _Cluster(cta_layout_vmnk)
        made = _ring(
            (PipelineOp.TCGen05Mma, producer_group), (PipelineOp.AsyncThread, consumer_group), cluster.blocks, **ring
        )
        return PipelineUmmaAsync(*made, cluster.pair_mask(), cluster.leader(), cluster.group)

    @_jit
    def producer_tail(self, state):
        if _gpu.block_idx_in_cluster() % 2 == 0:
            for _ in (*range(1, self.num_stages),):
                state.advance()
            self.producer_acquire(state)


@_dataclass(frozen=True)
class PipelineClcFetchAsync(PipelineAsync):
    """Carries the answers of cluster launch control from the cluster's first block to all of them."""

    is_signaling_thread: _Boolean

    @staticmethod
    def create(
        *,
        producer_group,
        consumer_group,
        tx_count,
        producer_mask=None,
        consumer_mask=None,
        cta_layout_vmnk=None,
        **ring,
    ):
        blocks, lane = _Cluster(cta_layout_vmnk).blocks, _gpu.thread_idx()[0] % 32
        return PipelineClcFetchAsync(
            *_ring(
                (PipelineOp.ClcLoad, producer_group), (PipelineOp.AsyncThread, consumer_group), blocks, tx_count, **ring
            ),
            lane,
            0,
            lane < blocks,
        )

    def producer_acquire(self, state, try_acquire_token=None):
        _wait(self.sync_object_empty, state, try_acquire_token)
        _arrive_if(self.is_signaling_thread, self.sync_object_full, state, self.producer_mask)


class PipelineTmaStore(PipelineAsync):
    """Stages that TMA stores empty. It has no barriers, and no consumer."""

    @staticmethod
    def create(*, num_stages, producer_group):
        return PipelineTmaStore(TmaStoreFence(num_stages), None, num_stages, None, None)

    def producer_acquire(self):
        self.sync_object_full.wait()

    def producer_commit(self):
        self.sync_object_full.arrive()

    def producer_tail(self):
        self.sync_object_full.tail()


@_dataclass(frozen=True)
class PipelineOrder:
    """Lets length groups take turns, at each of depth steps."""

    sync_object_full: SyncObject
    depth: int
    length: int
    group_id: int
    state: PipelineState

    @staticmethod
    def create(*, depth, length, group_id, producer_group, barrier_storage=None, defer_sync=False, name=''):
        barriers = MbarrierArray(
            _storage(barrier_storage, depth * length), depth * length, (PipelineOp.AsyncThread, producer_group)
        )
        if not defer_sync:
            _gpu.sync_threads()
        return PipelineOrder(
            barriers, depth, length, group_id, PipelineState(depth, _Int32(0), _Int32(0), _Int32(group_id == 0))
        )

    def get_barrier_for_current_stage_idx(self, group_id, state=None):
        return (state or self.state).index * self.length + group_id

    def wait(self, state=None):
        self.sync_object_full.wait(
            self.get_barrier_for_current_stage_idx(self.group_id, state), (state or self.state).phase
        )

    def arrive(self, state=None):
        self.sync_object_full.arrive_mbarrier(
            self.get_barrier_for_current_stage_idx((self.group_id + 1) % self.length, state)
        )
        (state or self.state).advance()
        return state


class ImmutableResourceHandle:
    """One stage of a pipeline, which stays the same when its participant moves on."""

    def __init__(self, origin, immutable_state):
        self._origin, self._state = origin, immutable_state

    index = property(lambda self: self._state.index)
    count = property(lambda self: self._state.count)

    def get_origin(self):
        return self._origin


class _Participant:
    def __init__(self, pipeline, state, group):
        self._pipeline, self._state, self._group = pipeline, state, group

    # Programs reach for the DSL's private field.
    _PipelineProducer__state = _PipelineConsumer__state = property(lambda self: self._state)

    def clone(self):
        return type(self)(self._pipeline, self._state.clone(), self._group)

    def reset(self):
        self._state.reset_count()

    def advance(self):
        self._state.advance()

    def current_handle(self):
        return self.ImmutableResourceHandle(self._pipeline, self._state)

    def _kept(self):
        return self.ImmutableResourceHandle(self._pipeline, self._state.clone())

    def _passed(self, handle):
        self.advance()
        return handle


class PipelineProducer(_Participant):
    class ImmutableResourceHandle(ImmutableResourceHandle):
        barrier = property(lambda self: self._origin.producer_get_barrier(self._state))

        def commit(self):
            self._origin.producer_commit(self._state)

    def try_acquire(self):
        return self._pipeline.producer_try_acquire(self._state)

    def acquire_and_advance(self, try_acquire_token=None, **options):
        return self._passed(self.acquire(try_acquire_token, **options))

    def commit(self, handle=None):
        (handle or self.current_handle()).commit()

    def tail(self):
        self._pipeline.producer_tail(self._state)

    def acquire(self, try_acquire_token=None, **options):
        self._pipeline.producer_acquire(self._state, try_acquire_token, **options)
        return self._kept()


class PipelineConsumer(_Participant):
    class ImmutableResourceHandle(ImmutableResourceHandle):
        barrier = property(lambda self: self._origin.consumer_get_barrier(self._state))

        def release(self):
            self._origin.consumer_release(self._state)

    def try_wait(self):
        return self._pipeline.consumer_try_wait(self._state)

    def wait_and_advance(self, try_wait_token=None):
        return self._passed(self.wait(try_wait_token))

    def release(self, handle=None):
        (handle or self.current_handle()).release()

    def wait(self, try_wait_token=None):
        self._pipeline.consumer_wait(self._state, try_wait_token)
        return self._kept()
