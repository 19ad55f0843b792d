from cutlass.cutlass_dsl import jit as _jit
import cutlass.cute as _dsl
import cutlass.cute.arch as _gpu


def compute_tmem_cols_from_layout(layout, dtype):
    return _dsl.cosize(_dsl.recast_layout(32, 8 if dtype.width == 1 else dtype.width, layout)) & 0xFFFF


def get_num_tmem_alloc_cols(tmem_tensors, rounding=True, *, arch='sm_100'):
    """The columns that these tensors take together, rounded up to what can be allocated."""
    columns = sum(
        map(
            _dsl.nvgpu.tcgen05.find_tmem_tensor_col_offset,
            tmem_tensors if isinstance(tmem_tensors, (list, tuple)) else [tmem_tensors],
        )
    )
    if rounding:
        columns = max(32, 1 << (columns - 1).bit_length())
    if not 32 <= columns <= 512:
        raise ValueError(f'an allocation has from 32 to 512 columns of tensor memory, and these tensors need {columns}')
    return columns


class TmemBufferPool:
    """Hands out the columns of one allocation, in order."""

    def __init__(self, base_ptr, total_cols):
        self.base_ptr, self.total_cols, self.current_offset = base_ptr, total_cols, 0

    remaining_cols = property(lambda self: self.total_cols - self.current_offset)

    def allocate_tensor(self, layout, dtype):
        return _dsl.make_tensor(self.allocate(layout, dtype), layout)

    def allocate(self, size, dtype):
        columns = compute_tmem_cols_from_layout(size, dtype) if isinstance(size, _dsl.Layout) else size
        if columns > self.remaining_cols:
            raise ValueError(f'it needs {columns} columns, and {self.remaining_cols} are left')
        self.current_offset += columns
        return _dsl.recast_ptr(self.base_ptr + (self.current_offset - columns), dtype=dtype)


class TmemAllocator:
    """One warp allocates and frees tensor memory. The others read its address from shared memory, after a barrier."""

    def __init__(
        self,
        alloc_result_dst_smem_ptr=None,
        *,
        barrier_for_retrieve,
        allocator_warp_id=0,
        is_two_cta=False,
        num_allocated_columns=0,
        two_cta_tmem_dealloc_mbar_ptr=None,
        arch='sm_100',
        initialize_mbarrier=True,
    ):
        def placed(pointer, dtype):
            return _gpu.alloc_smem(dtype, 1, 8) if pointer is None else pointer

        self._address, self._barrier, self._warp, self._num_allocated_columns = (
            placed(alloc_result_dst_smem_ptr, _dsl.Int32),
            barrier_for_retrieve,
            allocator_warp_id,
            num_allocated_columns,
        )
        self._both_done = placed(two_cta_tmem_dealloc_mbar_ptr, _dsl.Int64) if is_two_cta else None
        if is_two_cta and initialize_mbarrier:
            self._in_own_warp(self._init_barrier)

    @_jit
    def _in_own_warp(self, action, *args):
        if _gpu.warp_idx() == self._warp:
            action(*args)

    def _init_barrier(self):
        with _gpu.elect_one():
            _gpu.mbarrier_init(self._both_done, 32)

    def check_valid_num_columns(self, num_columns):
        return num_columns in (0, 32, 64, 128, 256, 512)

    def wait_for_alloc(self):
        self._barrier.arrive_and_wait()

    def retrieve_ptr(self, dtype=_dsl.Float32):
        return _gpu.retrieve_tmem_ptr(dtype, 16, self._address)

    def relinquish_alloc_permit(self):
        pass

    def allocate(self, num_columns):
        if not self.check_valid_num_columns(num_columns):
            raise ValueError(f'tensor memory is allocated in 32, 64, 128, 256 or 512 columns, and not {num_columns}')
        self._num_allocated_columns += num_columns
        self._in_own_warp(_gpu.alloc_tmem, num_columns, self._address)

    def reserve(self, num_columns):
        self.allocate(num_columns)
        self.wait_for_alloc()
        return TmemBufferPool(self.retrieve_ptr(), num_columns)

    def free(self, tmem_ptr, num_columns=0):
        columns = num_columns or self._num_allocated_columns
        self._num_allocated_columns -= columns
        self._in_own_warp(self._give_back, tmem_ptr, columns)

    def _give_back(self, pointer, columns):
        if self._both_done is not None:
            _gpu.mbarrier_arrive(self._both_done, _gpu.block_idx_in_cluster() ^ 1)
            _gpu.mbarrier_wait(self._both_done, 0)
        _gpu.dealloc_tmem(pointer, columns)
