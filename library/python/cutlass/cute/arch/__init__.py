# Special registers, barriers, shuffles, atomics and single instructions.
from cutlass.base_dsl.typing import AddressSpace, Boolean, Float32, Int32, Int64, Uint32, Uint64
from cutlass.cute.tensor import make_ptr as _make_ptr, recast_ptr as _recast_ptr
from cutlass.base_dsl.typing import NumericMeta as _NumericMeta
from cutlass.cute.typing import Pointer as _Pointer, TensorSSA as _TensorSSA
import cutlass.cute.math as _math

WARP_SIZE, WARPS_PER_WARPGROUP, THREADS_PER_WARPGROUP, FULL_MASK = 32, 4, 128, 0xFFFFFFFF


def thread_idx():
    """The thread's x, y and z in its block."""
    return _register('threadIdx')


def block_idx():
    """The block's x, y and z in the grid."""
    return _register('blockIdx')


def block_dim():
    return _register('blockDim')


def grid_dim():
    return _register('gridDim')


def lane_idx():
    return _thread_rank() % 32


def warp_idx():
    return _thread_rank() // 32


def block_in_cluster_idx():
    return _register('inCluster')


def block_in_cluster_dim():
    return _register('clusterDim')


def cluster_idx():
    return tuple([index // extent for index, extent in zip(block_idx(), block_in_cluster_dim())])


def cluster_dim():
    return tuple([blocks // extent for blocks, extent in zip(grid_dim(), block_in_cluster_dim())])


def cluster_size():
    return _cute.product(block_in_cluster_dim())


def block_idx_in_cluster():
    return Int32(_cute.crd2idx(block_in_cluster_idx(), block_in_cluster_dim()))


def make_warp_uniform(value):
    return Int32(value)


def dynamic_smem_size():
    return _shared_bytes()


def smid():
    return _unknowable('it depends on where the block runs', Int32)


def clock():
    return _unknowable('it depends on the clock', Int32)


def clock64():
    return _unknowable('it depends on the clock', Int64)


physical_warp_id, globaltimer, get_dyn_smem_size = warp_idx, clock64, dynamic_smem_size


def lanemask_eq():
    return Uint32(1) << lane_idx()


def lanemask_lt():
    return lanemask_eq() - 1


def lanemask_le():
    return lanemask_lt() | lanemask_eq()


def lanemask_ge():
    return ~lanemask_lt()


def lanemask_gt():
    return ~lanemask_le()


class elect_one:
    """Runs the body of a with statement for one thread of each warp."""

    __enter__, __exit__ = _elect, _end_election


def _orders(*args, **how):
    """Orders memory or moves registers between warps. It changes no value."""


def _fence():
    """Lets a later flag or atomic vouch for earlier accesses."""
    _device.__threadfence()


def fence_proxy(*kind, **space):
    """Lets TMA and the asynchronous MMAs see what ordinary stores have put in shared memory."""
    _device.__fence_proxy()


fence_acq_rel_cta = fence_acq_rel_cluster = fence_acq_rel_gpu = fence_acq_rel_sys = _fence
fence_view_async_shared = fence_proxy
mbarrier_init_fence = _orders
setmaxregister_increase = setmaxregister_decrease = warpgroup_reg_alloc = warpgroup_reg_dealloc = (
    griddepcontrol_wait
) = griddepcontrol_launch_dependents = prefetch = _orders


def _given(*values):
    return [value for value in values if value is not None]


def sync_threads():
    """Waits for all threads of the block."""
    _device.__syncthreads()


def sync_warp(mask=FULL_MASK):
    _device.__syncwarp(mask)


def barrier(*, barrier_id=None, number_of_threads=None):
    _device.__barrier_sync(0 if barrier_id is None else barrier_id, *_given(number_of_threads))


def barrier_arrive(*, barrier_id=None, number_of_threads, aligned=True):
    _device.__barrier_arrive(0 if barrier_id is None else barrier_id, number_of_threads)


def cluster_arrive(*, aligned=None):
    _device.__cluster_barrier_arrive()


def cluster_wait():
    _device.__cluster_barrier_wait()


cluster_arrive_relaxed = cluster_arrive


def cp_async_commit_group():
    _device.cp_async_fence()


def cp_async_wait_group(n):
    _device.__wait_group('cp.async', n)


def cp_async_bulk_commit_group():
    _device.__commit_group('bulk')


def cp_async_bulk_wait_group(group, *, read=None):
    _device.__wait_group('bulk', group)


def cp_async_mbarrier_arrive_noinc(mbar_ptr):
    _device.__arrive_when_landed('cp.async', mbar_ptr, 1)


def cp_async_shared_global(dst, src, size, modifier, *, cp_size=None):
    _device.__pipeline_memcpy_async(dst, src, size, *([] if cp_size is None else [size - cp_size]))


def mbarrier_init(mbar_ptr, cnt):
    _device.__mbarrier_init(mbar_ptr, cnt)


def mbarrier_arrive(mbar_ptr, peer_cta_rank_in_cluster=None, arrive_count=1, **how):
    _device.__mbarrier_arrive(mbar_ptr, arrive_count, *_given(peer_cta_rank_in_cluster))


def mbarrier_arrive_and_expect_tx(mbar_ptr, bytes, peer_cta_rank_in_cluster=None, **how):
    _device.__mbarrier_arrive_expect_tx(mbar_ptr, bytes, *_given(peer_cta_rank_in_cluster))


def mbarrier_expect_tx(mbar_ptr, bytes, peer_cta_rank_in_cluster=None, **how):
    _device.__mbarrier_expect_tx(mbar_ptr, bytes, *_given(peer_cta_rank_in_cluster))


def mbarrier_wait(mbar_ptr, phase):
    _device.__mbarrier_wait(mbar_ptr, phase)


def mbarrier_try_wait(mbar_ptr, phase):
    return Boolean(_device.__mbarrier_try_wait(mbar_ptr, phase))


def mbarrier_conditional_try_wait(cond, mbar_ptr, phase):
    return mbarrier_try_wait(mbar_ptr, phase) if cond else Boolean(True)


mbarrier_test_wait = mbarrier_try_wait


def _constraint(value):
    if isinstance(value, _Pointer):
        return 'l'
    type = _type_of(_as_numeric(value)) if not isinstance(value, _NumericMeta) else value
    if _is_unknown(type):
        return 'r'
    if type.is_float and type.width >= 32:
        return 'f' if type.width == 32 else 'd'
    return {1: 'b', 8: 'h', 16: 'h', 64: 'l', 128: 'q'}.get(type.width, 'r')


def inline_ptx(ptx_code, *, write_only_types=None, read_only_args=None, read_write_args=None, predicate=None):
    """Runs PTX, in which {$w0} is the first result, {$r0} the first input and {$rw0} the first that is both."""
    types, inputs, both = tuple(write_only_types or ()), list(read_only_args or ()), list(read_write_args or ())
    if predicate is not None:
        ptx_code = f'@{{$r{len(inputs)}}} {ptx_code}'
        inputs.append(Boolean(predicate))
    places = [('w', types), ('rw', both), ('r', inputs)]
    for i, name in enumerate([f'{{${kind}{n}}}' for kind, group in places for n in range(len(group))]):
        ptx_code = ptx_code.replace(name, f'${{{i}}}')
    written = (*types, *[_type_of(_as_numeric(value)) for value in both])
    constraints = ['=' + _constraint(type) for type in written] + [_constraint(value) for value in inputs]
    constraints += [str(len(types) + i) for i in range(len(both))]
    results = _ptx(ptx_code, ','.join(constraints), (*inputs, *both), written)[: len(types)]
    return results if len(results) > 1 else results[0] if results else None


def _instruction(name, type, *operands):
    """One instruction with one result."""
    inputs = ''.join([f', ${i + 1}' for i in range(len(operands))])
    return _ptx(f'{name} $0{inputs};', '=' + ','.join(map(_constraint, (type, *operands))), operands, (type,))[0]


def _shuffle(mode, default):
    def shuffled(value, offset, mask=FULL_MASK, mask_and_clamp=default):
        def word(bits):
            operands = (bits, Int32(offset), Int32(mask_and_clamp), Uint32(mask))
            return _ptx(f'shfl.sync.{mode}.b32 $0, $1, $2, $3, $4;', '=r,r,r,r,r', operands, (Uint32,))[0]

        value = _as_numeric(value)
        type = _type_of(value)
        if _is_unknown(type):
            return value
        if isinstance(value, _TensorSSA):
            words = _vector(tuple(map(word, value.bitcast(Uint32))), (1,), Uint32)
            return words.bitcast(value.dtype).reshape(value.shape)
        if type.width == 64:
            bits = value.bitcast(Uint64)
            return (Uint64(word(Uint32(bits >> 32))) << 32 | Uint64(word(Uint32(bits)))).bitcast(type)
        return type(word(Float32(value)).bitcast(Float32)) if type.is_float else type(word(Uint32(value)))

    return shuffled


shuffle_sync = shuffle_sync_op = _shuffle('idx', 31)
shuffle_sync_up, shuffle_sync_down, shuffle_sync_bfly = _shuffle('up', 0), _shuffle('down', 31), _shuffle('bfly', 31)


def vote_ballot_sync(pred, mask=FULL_MASK):
    return Int32(_device.__ballot_sync(Uint32(mask), pred))


def vote_any_sync(pred, mask=FULL_MASK):
    return Boolean(_device.__any_sync(Uint32(mask), pred))


def vote_all_sync(pred, mask=FULL_MASK):
    return Boolean(_device.__all_sync(Uint32(mask), pred))


def vote_uni_sync(pred, mask=FULL_MASK):
    return vote_any_sync(pred, mask) == vote_all_sync(pred, mask)


def activemask():
    return _instruction('activemask.b32', Uint32)


def warp_reduction(val, op, *, threads_in_group=32):
    """Combines the values of each group of lanes, by shuffles."""
    for step in range((threads_in_group - 1).bit_length())[::-1]:
        val = op(val, shuffle_sync_bfly(val, 1 << step))
    return val


def warp_reduction_sum(val, **group):
    return warp_reduction(val, lambda a, b: a + b, **group)


def warp_reduction_max(val, **group):
    return warp_reduction(val, max, **group)


def warp_redux_sync(value, kind, mask_and_clamp=FULL_MASK, *, abs=None, nan=None):
    """Combines the values of the lanes of the mask."""
    value = _as_numeric(value)
    if _is_unknown(_type_of(value)):
        return value
    if value.dtype.is_float:
        name = kind.removeprefix('f') + '.abs' * bool(abs) + '.NaN' * bool(nan) + '.f32'
    else:
        is_unsigned = kind[0] == 'u' or not value.signed
        name = kind.removeprefix('u') + ('.b32' if kind in ('and', 'or', 'xor') else '.u32' if is_unsigned else '.s32')
    return _instruction(f'redux.sync.{name}', value.dtype, value, Uint32(mask_and_clamp))


def match_sync(mask, value, kind='any'):
    value = _as_numeric(value)
    return _instruction(f'match.{kind}.sync.b{max(value.width, 32)}', Uint32, value, Uint32(mask))


def prmt(src, src_reg_shifted, prmt_indices):
    return _instruction('prmt.b32', Int32, Int32(src), Int32(src_reg_shifted), Int32(prmt_indices))


def lop3(a, b, c, lut):
    return _ptx(f'lop3.b32 $0, $1, $2, $3, {lut & 255};', '=r,r,r,r', (a, b, c), (a.dtype,))[0]


def brev(value):
    value = _as_numeric(value)
    return _instruction(f'brev.b{value.width}', value.dtype, value)


def nanosleep(*args, **how):
    pass


class _RemotePointer:
    """Shared memory of another block of the cluster, for instructions that take its address."""

    def __init__(self, address, dtype):
        self.llvm_ptr, self.dtype, self.memspace = address, dtype, AddressSpace.dsmem

    def toint(self):
        return self.llvm_ptr

    def __add__(self, elements):
        return _RemotePointer(self.llvm_ptr + elements * self.dtype.width // 8, self.dtype)


def map_dsmem_ptr(smem_ptr, cta_rank_in_cluster):
    address = _instruction('mapa.shared::cluster.u32', Int32, smem_ptr.toint(), Int32(cta_rank_in_cluster))
    return _RemotePointer(address, smem_ptr.dtype)


mapa = map_dsmem_ptr


def store_async_dsmem(smem_ptr, value, mbar_ptr, peer_cta_rank):
    """Stores one, two or four words in another block of the cluster, and tells its barrier of the bytes."""
    words = [_as_numeric(word).bitcast(Int32) for word in (value if isinstance(value, (tuple, list)) else [value])]
    to, barrier = [map_dsmem_ptr(pointer, peer_cta_rank).toint() for pointer in (smem_ptr, mbar_ptr)]
    data = ', '.join([f'${i + 2}' for i in range(len(words))])
    form = '.b32 [$0], $2' if len(words) == 1 else f'.v{len(words)}.b32 [$0], {{{data}}}'
    name = 'st.async.weak.shared::cluster.mbarrier::complete_tx::bytes'
    _ptx(f'{name}{form}, [$1];', 'r,r' + ',r' * len(words), (to, barrier, *words), ())


def _release(order):
    if str(order.get('sem')).lower().endswith(('release', 'acq_rel')):
        _fence()


def _atomic(update):
    def atomic(ptr, val, **order):
        val = _as_numeric(val)
        _release(order)
        return type(val)(update(_recast_ptr(ptr, dtype=type(val)), val))

    return atomic


atomic_add, atomic_and, atomic_or, atomic_xor, atomic_max, atomic_min, atomic_exch = [
    _atomic(getattr(_device, 'atomic' + name)) for name in 'Add And Or Xor Max Min Exch'.split()
]
atomic_fmax, atomic_fmin = atomic_max, atomic_min


def atomic_max_float32(ptr, value, *, positive_only=True):
    return atomic_max(ptr, value)


def atomic_cas(ptr, *, cmp, val, **order):
    return _atomic(lambda at, new: _device.atomicCAS(at, type(new)(cmp), new))(ptr, val)


def red(ptr, val, *, op, dtype=None, **order):
    _atomic(getattr(_device, 'atomic' + op.capitalize()))(ptr, val, **order)


def load(ptr, dtype, **hints):
    return _recast_ptr(ptr, dtype=dtype).load()


def store(ptr, val, **hints):
    _release(hints)
    _recast_ptr(ptr, dtype=type(_as_numeric(val))).store(val)


def alloc_smem(element_type, size_in_elems, alignment=None):
    """A pointer to that many elements of shared memory."""
    return _recast_ptr(
        _allocate_shared((size_in_elems * element_type.width + 7) // 8, alignment or element_type.bytes),
        dtype=element_type,
    )


def get_dyn_smem(element_type, alignment=None):
    return _recast_ptr(_rest_of_shared(alignment or element_type.bytes), dtype=element_type)


def fmax(a, b, *, abs=False, nan=False, ftz=False):
    return _numeric('maximum' if nan else 'max', *[_math.abs(Float32(x)) if abs else Float32(x) for x in (a, b)])


def fmin(a, b, *, abs=False, nan=False, ftz=False):
    return _numeric('minimum' if nan else 'min', *[_math.abs(Float32(x)) if abs else Float32(x) for x in (a, b)])


def rcp_approx(a):
    return _math.rcp(Float32(a))


def exp2(a):
    return _math.exp2(Float32(a))


def exp(a):
    return _math.exp(Float32(a))


def _pairwise(f):
    return lambda src_a, src_b, src_c=None, **how: tuple(
        [f(*[Float32(pair[i]) for pair in _given(src_a, src_b, src_c)]) for i in (0, 1)]
    )


add_packed_f32x2, sub_packed_f32x2, mul_packed_f32x2, fma_packed_f32x2 = map(
    _pairwise, (_math.add, _math.sub, _math.mul, _math.fma)
)


def exp_packed_f32x2(a):
    return exp(a[0]), exp(a[1])


def _counting(name):
    def count(value):
        value = _as_numeric(value)
        wide = value.width > 32
        return value.dtype(_instruction(f'{name}.b{64 if wide else 32}', Int32, value if wide else Uint32(value)))

    return count


popc, clz = _counting('popc'), _counting('clz')


def log2_of_pow2_int(a):
    return 31 - clz(a)


def mul_wide(a, b):
    return (Int64 if _as_numeric(a).signed else Uint64)(a) * b


def mul_hi(a, b):
    return (
        type(_as_numeric(a))(mul_wide(a, b) >> 32)
        if _as_numeric(a).width <= 32
        else _unknown('mul_hi of 64 bits is not followed')
    )


def bfind(value):
    """The place of the highest bit that is set or, in a negative number, clear."""
    value = _as_numeric(value)
    top = max(value.width, 32) - 1
    return top - clz(value ^ value >> value.width - 1 if value.signed else value)


def bfe(value, start, length):
    """That many bits from start upwards. Those of a signed type are extended by the highest of them."""
    value = _as_numeric(value)
    above = max(value.width - Int32(start) - length, 0)
    field = value << min(above, value.width - 1) >> min(above + start, value.width - 1)
    return type(value)(field * all((length != 0, value.signed or start < value.width)))


SM100_TMEM_CAPACITY_COLUMNS, SM100_TMEM_MIN_ALLOC_COLUMNS = 512, 32
fence_view_async_tmem_load = relinquish_tmem_alloc_permit = _orders


def fence_view_async_tmem_store():
    """Waits for this thread's stores to tensor memory."""
    _ptx('tcgen05.wait::st.sync.aligned;', '', (), ())


def fence_view_async_tmem_op(kind):
    """Waits for this thread's loads or stores of tensor memory."""
    if getattr(kind, 'value', kind) in ('st', 'store'):
        fence_view_async_tmem_store()


def _columns(count):
    def columns(compute_capability):
        if compute_capability not in ('sm_100', 'sm_103', 'sm_120'):
            raise ValueError(f'it takes sm_100, sm_103 or sm_120, and got {compute_capability}')
        return count

    return columns


get_max_tmem_alloc_cols, get_min_tmem_alloc_cols = (
    _columns(SM100_TMEM_CAPACITY_COLUMNS),
    _columns(SM100_TMEM_MIN_ALLOC_COLUMNS),
)


def alloc_tmem(num_columns, smem_ptr_to_write_address, is_two_cta=None, *, arch='sm_100'):
    with elect_one():
        _device.__tmem_allocate(num_columns, smem_ptr_to_write_address)


def dealloc_tmem(tmem_ptr, num_columns, is_two_cta=None, *, arch='sm_100'):
    with elect_one():
        _device.__tmem_free(tmem_ptr.toint(), num_columns)


def retrieve_tmem_ptr(element_type, alignment, ptr_to_buffer_holding_addr):
    address = 0 if _is_dry() else load(ptr_to_buffer_holding_addr, Uint32)
    if _is_unknown(address):
        return _make_ptr(element_type, 0, AddressSpace.tmem) + Int32(address)
    return _make_ptr(element_type, address, AddressSpace.tmem, assumed_align=alignment)


def issue_clc_query(mbar_ptr, clc_response_ptr, multicast=True):
    """Asks to take over a cluster that has not started. Every cluster is launched here, so the answer is always no."""
    blocks = 1 if _is_dry() or _is_inspecting() else _index(cluster_size())
    for rank in range(blocks) if multicast else [None]:
        mbarrier_expect_tx(mbar_ptr, -16, rank)


def clc_response(result_addr):
    return Int32(0), Int32(0), Int32(0), Int32(0)


def __getattr__(name):
    import cutlass.base_dsl.arch as architectures
    import cutlass._mlir.dialects.nvvm as nvvm

    if name == 'nvvm':
        return nvvm
    # Releases up to 4.3 took these enums, where later ones take strings.
    if name in ('ProxyKind', 'SharedSpace', 'RoundingModeKind'):
        return getattr(nvvm, name)

    return architectures.Arch if name == 'Arch' else NotImplemented


# It needs `_instruction`.
from cutlass.cute.arch._arithmetic import *
