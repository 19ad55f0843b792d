from enum import Enum as _Enum
from cutlass.cute.nvgpu import CtaGroup, OperandMajorMode, _enum
from cutlass.cute.nvgpu.descriptors import KINDS as _KINDS, DescriptorMmaOp as _DescriptorMmaOp, make_smem_layout_atom
from cutlass.cute.nvgpu.operations import operation_classes as _operation_classes
from cutlass.cute.atom import _made
import cutlass.cute as _dsl

OperandSource = _enum('OperandSource', 'TMEM SMEM')
Field = _enum('Field', 'NEGATE_A NEGATE_B ACCUMULATE SFA SFB DISABLE_OUTPUT_LANE')
SmemLayoutAtomKind = _enum('SmemLayoutAtomKind', _KINDS + ' MN_SW128_32B')
Pack, Unpack = _enum('Pack', 'NONE PACK_16b_IN_32b'), _enum('Unpack', 'NONE UNPACK_32b_IN_16b')
TmemLoadRedOp = _enum('TmemLoadRedOp', 'MAX MAXABS MIN MINABS')


class Repetition(_Enum):
    x1, x2, x4, x8, x16, x32, x64, x128 = 1, 2, 4, 8, 16, 32, 64, 128


class MmaOp(_DescriptorMmaOp):
    _is_scaled = property(lambda self: hasattr(self, 'sf_vec_size'))
    _fields = property(
        lambda self: (
            ('ACCUMULATE', 'NEGATE_A', 'NEGATE_B') + (('SFA', 'SFB') if self._is_scaled else ('DISABLE_OUTPUT_LANE',))
        )
    )
    sf_dtype = _dsl.Float8E8M0FNU

    def _first_settings(self):
        nowhere = _dsl.make_ptr(self.sf_dtype, 0, _dsl.AddressSpace.tmem)
        return super()._first_settings() + (('SFA', nowhere), ('SFB', nowhere)) * self._is_scaled

    def _with_field(self, atom, field, value):
        if field == 'ACCUMULATE':
            return _with_accumulate(atom, value)
        if field in ('SFA', 'SFB'):
            return _with_scale_factors(atom, int(field == 'SFB'), value)
        return (
            _negated(atom, field[-1].lower(), value)
            if field.startswith('NEGATE')
            else _unknown(f'Field.{field} is not followed')
        )

    def _multiply_step(self, atom, d, a, b, c, k):
        if not isinstance(a, (list, tuple)):
            return super()._multiply_step(atom, d, a, b, c, k)

        # Each instruction has its own scale factors, which are no operands of the C++ gemm.
        def part(tensor, *coord):
            return tensor if k is None else tensor[(None, *coord)]

        down, across = (1, 1) if k is None else (_dsl.size(d, mode=[1]), _dsl.size(d, mode=[2]))
        for n, m in [divmod(i, down) for i in range(down * across)]:
            scaled = _with_scale_factors(
                _with_scale_factors(atom, 0, part(a[1], m, k).iterator), 1, part(b[1], n, k).iterator
            )
            _device.gemm(scaled, part(d, m, n), part(a[0], m, k), part(b[0], n, k), part(c, m, n))


class _TmemOp(_dsl.CopyOp):
    _elects = property(lambda self: type(self).__name__.startswith('Cp'))

    def _operands(self, atom, src, dst):
        # The instruction takes only the warp's address, so the DSL also accepts tensor memory partitioned like the registers.
        def whole(tensor):
            return (
                _for_whole_warp(tensor, atom._tiled)
                if _dsl.size(tensor, mode=[0]) == _dsl.size(dst if tensor is src else src, mode=[0])
                else tensor
            )

        if self._elects:
            return src, dst
        is_load = hasattr(self, 'pack')
        memory, registers = (src, dst) if is_load else (dst, src)
        own, of_warp = [_dsl.size(side, mode=[1]) for side in (atom.layout_src_tv, atom.layout_dst_tv)][
            :: -1 if is_load else 1
        ]
        # Registers that were given the shape of the warp's part of tensor memory are used only as far as one thread's.
        lanes = _dsl.cosize(memory.layout, mode=[0]) * memory.element_type.width >> 21
        if _dsl.size(memory, mode=[0]) == _dsl.size(registers, mode=[0]) == of_warp and lanes >= 15:
            registers = _dsl.composition(registers, (own,) + (None,) * (_dsl.rank(registers) - 1))
        else:
            memory = whole(memory)
        return (memory, registers) if is_load else (registers, memory)


for _name, _class in _operation_classes('tcgen05.', MmaOp, _TmemOp).items():
    _define(_name, _class)


def tile_to_mma_shape(atom, mma_tile_shape, order=None):
    """Repeats an atom over ((MMA_MN, MMA_K), MN, K, …), and gives the result that shape."""
    modes = _dsl.rank(mma_tile_shape) - 1
    if order is not None and _dsl.rank(order) != modes:
        raise ValueError(f'the order needs {modes} entries, and is {order}')
    if not _is_static((atom, mma_tile_shape)):
        raise ValueError('the atom and the shape must be static')
    plain = _tile_to_mma_shape(_dsl.get_nonswizzle_portion(atom), mma_tile_shape, order or tuple(range(modes)))
    plain = _dsl.coalesce(plain, target_profile=mma_tile_shape)
    return _dsl.make_composed_layout(atom.inner, atom.offset, plain) if isinstance(atom, _dsl.ComposedLayout) else plain


def commit(mbar_ptr, mask=None, cta_group=CtaGroup.ONE):
    """Arrives on the barrier, in each block of the mask, once this thread's MMAs are done."""
    _device.__tcgen05_commit(mbar_ptr, *([] if mask is None else [mask]))


def is_tmem_load(atom):
    return isinstance(atom.op, _TmemOp) and hasattr(atom.op, 'pack')


def is_tmem_store(atom):
    return isinstance(atom.op, _TmemOp) and hasattr(atom.op, 'unpack')


def get_tmem_copy_properties(atom):
    """The lanes, bits, repeats and packing of a load or store."""
    if not (is_tmem_load(atom) or is_tmem_store(atom)):
        raise ValueError('it takes a load from tensor memory or a store to it')
    lanes, bits = type(atom.op).__name__[2:].split('b')[0].split('x')
    return int(lanes), int(bits), atom.op.repeat.value, atom.op.pack if is_tmem_load(atom) else atom.op.unpack


def find_tmem_tensor_col_offset(tmem_tensor):
    """How many columns of tensor memory the tensor spans."""
    return _dsl.cosize(_dsl.recast_layout(32, tmem_tensor.element_type.width, tmem_tensor.layout)) & 0xFFFF


def make_tmem_copy(atom, tmem_tensor):
    """The tiled copy in which four warps load or store a tensor in tensor memory, each in its own 32 lanes."""
    return _made(_dsl.TiledCopy, atom, _cute.make_tmem_copy(atom, tmem_tensor))


def make_s2t_copy(atom, tmem_tensor):
    """The tiled copy from shared memory to a tensor in tensor memory."""
    return _made(_dsl.TiledCopy, atom, _cute.make_utccp_copy(atom, _dsl.filter_zeros(tmem_tensor)))


def make_umma_smem_desc(src, layout, major, next_src=None):
    """The descriptor of one instruction's operand. next_src serves only the MMAs of SM103, whose arithmetic is not run."""
    return _descriptor_of(_dsl.make_tensor(src, layout[0] if _dsl.rank(layout) == 1 else layout), major.upper())


def get_s2t_smem_desc_tensor(atom, smem_tensor):
    return _cute.get_utccp_smem_desc_tensor[atom.op](smem_tensor)
