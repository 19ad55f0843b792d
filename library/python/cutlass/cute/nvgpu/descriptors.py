# What wgmma and tcgen05 have in common: operands in swizzled shared memory, and a field that says whether to
# accumulate.
from cutlass.base_dsl.typing import Boolean, NumericMeta
from cutlass.cute.atom import MmaOp
from cutlass.cute.nvgpu import OperandMajorMode
import cutlass.cute as cute

KINDS = 'MN_INTER MN_SW32 MN_SW64 MN_SW128 K_INTER K_SW32 K_SW64 K_SW128'


class DescriptorMmaOp(MmaOp):
    _fields = ('ACCUMULATE',)
    a_major_mode = b_major_mode = OperandMajorMode.K

    def _first_settings(self):
        return (('ACCUMULATE', Boolean(False)),)

    def _readable(self, operand):
        is_float = (
            self.a_dtype is cute.TFloat32 and isinstance(operand, cute.Tensor) and operand.element_type is cute.Float32
        )
        # The DSL's recast_tensor would drop the swizzle.
        return _cute.recast[cute.TFloat32](operand) if is_float else operand

    def _with_field(self, atom, field, value):
        return _with_accumulate(atom, value)

    def _multiply_step(self, atom, d, a, b, c, k):
        _device.gemm(atom, d, a[None, None, k], b[None, None, k], c)

    def _multiply(self, atom, d, a, b, c):
        values = a[0] if isinstance(a, (list, tuple)) else a
        if _is_dry() or values is a and (cute.rank(a) < 3 or cute.size(a, mode=[2]) == 1):
            return _device.gemm(atom, d, a, b, c)
        # Unlike C++, the DSL lets only the first step along K overwrite the accumulator.
        for k in range(cute.size(values, mode=[2])) if cute.rank(values) == 3 else [None]:
            self._multiply_step(_with_accumulate(atom, Boolean(True)) if k else atom, d, a, b, c, k)


def make_smem_layout_atom(kind, element_type):
    """The smallest tile of shared memory that the MMA can read. Its swizzle is meant for byte addresses."""
    if not isinstance(element_type, NumericMeta):
        raise TypeError(f'element_type must be a numeric type, and is {element_type}')
    if type(kind).__name__ != 'SmemLayoutAtomKind':
        raise TypeError(f'kind must be a SmemLayoutAtomKind, and is {kind}')
    swizzle, tile = _smem_atom(*kind.name.split('_', 1), element_type.width)
    # C++ gives the atom of 32-byte units 4 rows, and the DSL 8 like all the others.
    if kind.name == 'MN_SW128_32B':
        tile = cute.make_layout((tile.shape[0], 8))
    return cute.make_composed_layout(swizzle, 0, tile)


def widest_kind(is_k_major, dtype, extent):
    """The name of the widest atom whose rows divide the contiguous extent."""
    if cute.size(extent) % 8:
        raise ValueError(f"the tile's contiguous extent is {cute.size(extent)}, and must be a multiple of 8")
    return ('K_' if is_k_major else 'MN_') + _widest_swizzle(cute.size(extent), dtype.width)


def staged(atom, shape, is_k_major):
    """Repeats an atom over (rows, K, stages), first across its contiguous mode."""
    return cute.tile_to_shape(atom, shape, (0, 1, 2) if is_k_major else (1, 0, 2))


def repeated(layout, times):
    """Copies of the layout, one after the other, along a new last mode."""
    return cute.append(layout, cute.make_layout(times, stride=cute.cosize(layout)))


def store_atom(dtype, is_m_major, matrices):
    op = cute.nvgpu.warp.StMatrix8x8x16bOp(is_m_major, matrices) if dtype.width == 16 else cute.nvgpu.CopyUniversalOp()
    return cute.make_copy_atom(op, dtype)
