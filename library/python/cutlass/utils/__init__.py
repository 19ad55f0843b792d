from enum import Enum as _Enum
import cutlass.cute as _dsl


class SmemAllocator:
    """Hands out the block's shared memory, in order."""

    @staticmethod
    def capacity_in_bytes(compute_capability=None):
        version = int((compute_capability or f'sm_{_gpu()}')[3:].rstrip('af'))
        if version < 80:
            raise ValueError(f'the DSL does not support sm_{version}')
        return 1024 * (163 if version in (80, 87) else 227 if 90 <= version < 120 else 99)

    def allocate(self, size_or_type, byte_alignment=1, **where):
        """That many bytes, one number of a type, or a cute.struct."""
        if isinstance(size_or_type, _dsl.struct):
            return size_or_type(
                _allocate_shared(size_or_type.__sizeof__(), max(byte_alignment, size_or_type.__alignof__()))
            )
        if isinstance(size_or_type, _dsl.NumericMeta):
            return self.allocate_array(size_or_type, byte_alignment=byte_alignment)
        return _allocate_shared(size_or_type, byte_alignment)

    def allocate_array(self, element_type, num_elems=1, *, byte_alignment=1, **where):
        bits = 8 if element_type.width == 1 else element_type.width
        return _dsl.recast_ptr(
            _allocate_shared((bits * num_elems + 7) // 8, max(byte_alignment, bits // 8)), dtype=element_type
        )

    def allocate_tensor(self, element_type, layout, byte_alignment=1, swizzle=None, **where):
        """A tensor in shared memory. A swizzle that is given apart from the layout acts on byte addresses."""
        if isinstance(layout, _dsl.ComposedLayout) and swizzle is not None:
            raise TypeError('the layout has a swizzle already. Pass layout.outer and swizzle=layout.inner')
        if not isinstance(layout, (_dsl.Layout, _dsl.ComposedLayout)):
            layout = _dsl.make_layout(layout)
        if not _is_static(layout):
            raise ValueError(f'the layout {layout} must be static. Pass its sizes as cutlass.Constexpr')
        pointer = self.allocate_array(element_type, _dsl.cosize(layout), byte_alignment=byte_alignment)
        return _dsl.make_tensor(_dsl.recast_ptr(pointer, swizzle), layout)


get_smem_capacity_in_bytes = SmemAllocator.capacity_in_bytes


class SmemPartition(_Enum):
    RESERVED, USER = 0, 1


def __getattr__(name):
    # The package passes on names from its modules, which are read only when they are needed.
    import cutlass.utils as package

    if name in ('epilogue', 'epilogue_tma_store'):
        return getattr(package.gemm.sm100, name)
    for mark, module in (
        (
            'TransformMode scale_ _scale transform_ _transform divisibility atom_kind compute_smem_layout',
            'mixed_input_helpers',
        ),
        ('Scheduler Work Group search Hardware', 'static_persistent_tile_scheduler'),
        ('Tmem tmem_cols tmem_alloc', 'tmem_allocator'),
        ('TensorMap block_copy', 'block'),
        ('sm90_ compute_tile', 'sm90'),
        ('_sf _SF Chunk', 'blockscaled_layout'),
        ('tma_atom _mma _layout _op compute_ permutation', 'sm100'),
    ):
        if any(part in name for part in mark.split()):
            return getattr(getattr(package, module), name.removeprefix('sm90_'), NotImplemented)
    return NotImplemented


class LayoutEnum(_Enum):
    ROW_MAJOR, COL_MAJOR = 'row_major', 'col_major'

    def mma_major_mode(self):
        return _dsl.nvgpu.OperandMajorMode['K' if self.is_k_major_a() else 'MN']

    def is_k_major_a(self):
        return self is LayoutEnum.ROW_MAJOR

    def is_m_major_a(self):
        return self is LayoutEnum.COL_MAJOR

    sm90_mma_major_mode = mma_major_mode
    is_k_major_b = is_n_major_c = is_k_major_a
    is_n_major_b = is_m_major_c = is_m_major_a

    @staticmethod
    def from_tensor(tensor):
        """Which of a tensor's first two modes has the stride of 1."""
        leading = _dsl.wrap(tensor.leading_dim)[0]
        if leading not in (0, 1):
            raise ValueError(f'neither of the first two modes of {tensor.layout} has a static stride of 1')
        return LayoutEnum.ROW_MAJOR if leading == 1 else LayoutEnum.COL_MAJOR


def print_latex(x, **style):
    """Opens the layout's picture."""
    _draw(x)


def print_latex_tv(layout_tv, tile_mn, **style):
    """Opens the picture of which thread holds each element of the tile."""
    _draw(
        _dsl.make_tiled_copy(
            _dsl.make_copy_atom(_dsl.nvgpu.CopyUniversalOp(), _dsl.Float32), layout_tv, _dsl.shape(tile_mn)
        )
    )


def is_fp8_dtype(dtype):
    return dtype in (_dsl.Float8E5M2, _dsl.Float8E4M3FN)


def create_cute_tensor_for_fp8(
    storage_tensor, dtype, leading_dim, source_f32_tensor=None, assumed_align=16, mark_dynamic_layout=True
):
    made = _dsl.runtime.from_dlpack(storage_tensor, assumed_align)
    made.element_type = dtype
    if is_fp8_dtype(dtype):
        _dsl.testing.convert(_dsl.runtime.from_dlpack(source_f32_tensor), made)
    return made.mark_layout_dynamic(leading_dim) if mark_dynamic_layout else made
