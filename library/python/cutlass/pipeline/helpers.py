# Groups of threads, barriers, and a thread's place in a ring of stages.
from dataclasses import dataclass as _dataclass
from cutlass.cute.nvgpu import _enum
from cutlass.cutlass_dsl import Int32 as _Int32, Int64 as _Int64, jit as _jit
import cutlass.cute as _dsl
import cutlass.cute.arch as _gpu

Agent = _enum('Agent', 'Thread Warp ThreadBlock ThreadBlockCluster')
PipelineOp = _enum('PipelineOp', 'AsyncThread TCGen05Mma TmaLoad ClcLoad TmaStore Composite AsyncLoad')
PipelineUserType = _enum('PipelineUserType', 'Producer Consumer ProducerConsumer')


class CooperativeGroup:
    """Those who arrive on a barrier in one phase."""

    def __init__(self, agent, size=1, alignment=None):
        if not isinstance(agent, Agent):
            raise TypeError(f'agent must be a pipeline.Agent, and is {agent}')
        if isinstance(size, int) and size < 1:
            raise ValueError(f'the size must be at least 1, and is {size}')
        self.agent, self.size = agent, size

    def _threads(self):
        if self.agent in (Agent.Thread, Agent.Warp):
            return self.size * (32 if self.agent is Agent.Warp else 1)
        return self.size * _dsl.size(_gpu.block_dim()) * (1 if self.agent is Agent.ThreadBlock else _gpu.cluster_size())


def arrive(barrier_id, num_threads):
    _gpu.barrier_arrive(barrier_id=barrier_id, number_of_threads=num_threads)


def arrive_and_wait(barrier_id, num_threads):
    _gpu.barrier(barrier_id=barrier_id, number_of_threads=num_threads)


def sync(barrier_id=0):
    _gpu.barrier(barrier_id=barrier_id)


arrive_unaligned, wait_unaligned = arrive, arrive_and_wait


def agent_sync(group, is_relaxed=False):
    if group is Agent.ThreadBlock:
        return _gpu.sync_threads()
    if group is not Agent.ThreadBlockCluster:
        raise ValueError('only a block or a cluster can wait for itself. Use a NamedBarrier')
    _gpu.cluster_arrive()
    _gpu.cluster_wait()


def _is_cluster(shape):
    return shape is not None and _dsl.size(shape) > 1


def pipeline_init_arrive(cluster_shape_mn=None, is_relaxed=False):
    if _is_cluster(cluster_shape_mn):
        _gpu.cluster_arrive()


def pipeline_init_wait(cluster_shape_mn=None):
    (_gpu.cluster_wait if _is_cluster(cluster_shape_mn) else _gpu.sync_threads)()


def alloc_reserved_mbarrier(num_stages, *, multiplier=2):
    return _gpu.alloc_smem(_Int64, num_stages * multiplier)


class SyncObject:
    pass


@_dataclass(frozen=True)
class NamedBarrier(SyncObject):
    """One of the block's 16 barriers, for that many threads."""

    barrier_id: int
    num_threads: int

    def __post_init__(self):
        if isinstance(self.barrier_id, int) and not 0 <= self.barrier_id < 16:
            raise ValueError(f'barrier_id must be from 0 to 15, and is {self.barrier_id}')

    def arrive(self):
        arrive(self.barrier_id, self.num_threads)

    def arrive_and_wait(self):
        arrive_and_wait(self.barrier_id, self.num_threads)

    def get_barrier(self):
        return self.barrier_id

    arrive_unaligned = arrive
    wait = wait_unaligned = sync = arrive_and_wait


class MbarrierArray(SyncObject):
    """One mbarrier for each stage. agent is what arrives on them, a PipelineOp, and its group."""

    def __init__(self, barrier_storage, num_stages, agent, tx_count=0, mbarrier_layout=None, name=''):
        if isinstance(num_stages, int) and num_stages < 1:
            raise ValueError(f'num_stages must be at least 1, and is {num_stages}')
        self.mbarrier_base = self.barrier_storage = barrier_storage
        self.num_stages, (self.op_type, self.cg), self.tx_count = num_stages, agent, tx_count
        self.arrive_count = self.cg._threads()
        self.mbarrier_init()

    @_jit
    def mbarrier_init(self):
        if _thread_rank() == 0:
            for index in (*range(self.num_stages),):
                _gpu.mbarrier_init(self.get_barrier(index), self.arrive_count)

    def recast_to_new_op_type(self, new_op_type):
        from copy import copy

        made = copy(self)
        made.op_type = new_op_type
        return made

    def get_barrier(self, index):
        return self.mbarrier_base + index

    def wait(self, index, phase):
        _gpu.mbarrier_wait(self.get_barrier(index), phase)

    def try_wait(self, index, phase):
        return _gpu.mbarrier_try_wait(self.get_barrier(index), phase)

    test_wait = try_wait

    def arrive_mbarrier(self, index, dst_rank=None):
        _gpu.mbarrier_arrive(self.get_barrier(index), dst_rank)

    def arrive_cp_async_mbarrier(self, index):
        _gpu.cp_async_mbarrier_arrive_noinc(self.get_barrier(index))

    def arrive_and_expect_tx_with_dst(self, index, tx_count, dst=None):
        _gpu.mbarrier_arrive_and_expect_tx(self.get_barrier(index), tx_count, dst)

    def arrive_and_expect_tx(self, index, tx_count):
        with _gpu.elect_one():
            self.arrive_and_expect_tx_with_dst(index, tx_count)

    def arrive_tcgen05mma(self, index, mask, cta_group):
        with _gpu.elect_one():
            _dsl.nvgpu.tcgen05.commit(self.get_barrier(index), mask)

    def arrive(self, index, dst, cta_group=None):
        """dst is the rank of a block or, for an MMA, a mask of blocks. None is this block."""
        _ARRIVALS[self.op_type.name](self, index, dst)


_ARRIVALS = dict(
    AsyncThread=MbarrierArray.arrive_mbarrier,
    AsyncLoad=lambda own, index, dst: own.arrive_cp_async_mbarrier(index),
    TmaLoad=lambda own, index, dst: own.arrive_and_expect_tx(index, own.tx_count),
    ClcLoad=lambda own, index, dst: own.arrive_and_expect_tx_with_dst(index, own.tx_count, dst),
    TCGen05Mma=lambda own, index, dst: own.arrive_tcgen05mma(index, dst, None),
)


class TmaStoreFence(SyncObject):
    """Keeps fewer TMA stores in flight than there are stages."""

    def __init__(self, num_stages=0):
        if num_stages < 1:
            raise ValueError(f'num_stages must be at least 1, and is {num_stages}')
        self.num_stages = num_stages

    def arrive(self):
        _gpu.cp_async_bulk_commit_group()

    def wait(self):
        _gpu.cp_async_bulk_wait_group(self.num_stages - 1)

    def tail(self):
        _gpu.cp_async_bulk_wait_group(0)


class PipelineState:
    """A stage, the parity to wait for there, and how many steps have been taken."""

    def __init__(self, stages, count, index, phase):
        self._stages, self._count, self._index, self._phase = stages, count, index, phase

    stages, count, index, phase = [
        property(lambda self, name=name: getattr(self, name)) for name in ('_stages', '_count', '_index', '_phase')
    ]

    def clone(self):
        return PipelineState(self._stages, self._count, self._index, self._phase)

    def reset_count(self):
        self._count = _Int32(0)

    def advance(self):
        self._step(1, self._stages - 1)

    def reverse(self):
        self._step(-1, 0)

    def _step(self, by, last):
        self._phase ^= _Int32(self._index == last)
        self._index = (self._index + self._stages + by) % self._stages
        self._count += by

    def __repr__(self):
        return f'PipelineState(stages={self._stages}, count={self._count}, index={self._index}, phase={self._phase})'


def make_pipeline_state(type, stages):
    """A producer starts at parity 1, so that its first round finds every stage empty."""
    return PipelineState(stages, _Int32(0), _Int32(0), _Int32(type is not PipelineUserType.Consumer))
