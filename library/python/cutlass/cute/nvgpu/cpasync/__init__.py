from cutlass.cute.atom import CopyOp as _CopyOp
from cutlass.cute.nvgpu import LoadCacheMode


class CopyG2SOp(_CopyOp):
    """cp.async from global to shared memory, of 32, 64 or 128 bits."""

    def __init__(self, cache_mode=LoadCacheMode.ALWAYS):
        if not isinstance(cache_mode, LoadCacheMode):
            raise TypeError('cache_mode must be a cute.nvgpu.LoadCacheMode')
        self.cache_mode = cache_mode

    def _atom(self, dtype, num_bits_per_copy=None, **hints):
        bypasses = self.cache_mode is LoadCacheMode.GLOBAL
        if num_bits_per_copy not in ((128,) if bypasses else (32, 64, 128)):
            raise ValueError(
                f'CopyG2SOp needs num_bits_per_copy={"128 with LoadCacheMode.GLOBAL" if bypasses else "32, 64 or 128"}, and got {num_bits_per_copy}'
            )
        return _make_atom(
            _find_operation(
                'SM80_CP_ASYNC_CACHE' + ('GLOBAL' if bypasses else 'ALWAYS'), _unsigned_of_bits(num_bits_per_copy)
            ),
            dtype,
        )


from dataclasses import dataclass as _dataclass
from cutlass.base_dsl.typing import Int16 as _Int16, NumericMeta as _NumericMeta
from cutlass.cute.atom import CopyAtom as _CopyAtom, CopyOp as _CopyOp
from cutlass.cute.nvgpu import CtaGroup as _CtaGroup
from cutlass.cute.typing import ReductionOp
import cutlass.cute.core as _core

_with = getattr(_cute, 'with')


class _Bulk(_CopyOp):
    """One thread of the warp issues it. A subclass has the C++ name of its instruction, and the keyword for its barrier."""

    _elects, _barrier, _multicasts = True, None, False

    def __post_init__(self):
        if _lacks_arch(90):
            raise ValueError(f'it needs sm_90 or later, and the target is sm_{_arch()}')

    def _atom(self, dtype, num_bits_per_copy=0, **hints):
        if num_bits_per_copy % 128:
            raise ValueError(f'a bulk copy moves multiples of 128 bits, and num_bits_per_copy is {num_bits_per_copy}')
        return _make_atom(
            _with_bits(_find_operation(self._name), num_bits_per_copy)
            if num_bits_per_copy
            else _find_operation('SM90_BULK_COPY_AUTO'),
            dtype,
        )

    def _for_call(self, atom, tma_desc_ptr=None, mcast_mask=None, **options):
        given = [] if tma_desc_ptr is None else [tma_desc_ptr]
        if self._barrier:
            if options.get(self._barrier) is None:
                raise ValueError(f'{type(self).__name__} reports to an mbarrier. Pass it as {self._barrier}=')
            given.append(options[self._barrier])
        if self._multicasts:
            if mcast_mask is None:
                raise ValueError(f'{type(self).__name__} needs the blocks that get the data. Pass them as mcast_mask=')
            given.append(_Int16(mcast_mask))
        return _with(atom, *given) if given else atom


@_dataclass
class CopyBulkG2SOp(_Bulk):
    _name, _barrier = 'SM90_BULK_COPY_G2S', 'mbar_ptr'


@_dataclass
class CopyBulkS2GOp(_Bulk):
    _name = 'SM90_BULK_COPY_S2G'


class TmaCopyOp(_Bulk):
    def _to_ir(self):
        return self

    def _operands(self, atom, src, dst):
        # The DSL loads a box once, however often strides of 0 repeat it.
        return (_core.filter_zeros(src), _core.filter_zeros(dst)) if self._barrier else (src, dst)

    def _atom(self, dtype, **hints):
        raise TypeError(f'{type(self).__name__} needs a tensor map. Make its atom with cpasync.make_tiled_tma_atom')


@_dataclass
class CopyG2STileBaseOp(TmaCopyOp):
    cta_group: _CtaGroup = _CtaGroup.ONE
    _barrier = 'tma_bar_ptr'
    _name = property(
        lambda self: ('SM90_TMA_LOAD', 'SM100_TMA_2SM_LOAD')[self.cta_group.value - 1] + '_MULTICAST' * self._multicasts
    )

    def __post_init__(self):
        if not isinstance(self.cta_group, _CtaGroup):
            raise TypeError('cta_group must be a tcgen05.CtaGroup')
        if self.cta_group is _CtaGroup.TWO and _lacks_arch(100):
            raise ValueError(f'CtaGroup.TWO needs sm_100, and the target is sm_{_arch()}')
        super().__post_init__()


class CopyBulkTensorTileG2SOp(CopyG2STileBaseOp):
    pass


class CopyBulkTensorTileG2SMulticastOp(CopyG2STileBaseOp):
    _multicasts = True


@_dataclass
class CopyBulkTensorTileS2GOp(TmaCopyOp):
    _name = 'SM90_TMA_STORE'


@_dataclass
class CopyReduceBulkTensorTileS2GOp(TmaCopyOp):
    reduction_kind: ReductionOp = ReductionOp.ADD
    _name = 'SM90_TMA_REDUCE_ADD'

    def _for_call(self, atom, **options):
        return (
            super()._for_call(atom, **options)
            if self.reduction_kind.name == 'ADD'
            else _unknown(f'a TMA reduction by {self.reduction_kind.name} is not followed')
        )


class TmaInfo:
    """A TMA atom and its tensor of coordinates. It unpacks to those two."""

    def __init__(self, copy_atom, tma_tensor, smem_layout=None):
        self.atom, self.tma_tensor, self.smem_layout = copy_atom, tma_tensor, smem_layout

    def __iter__(self):
        return iter((self.atom, self.tma_tensor))

    def __getitem__(self, i):
        return (self.atom, self.tma_tensor)[i]

    def __len__(self):
        return 2


def _described(make, op, tensor, staged, modes, internal_type, *rest):
    if not isinstance(op, TmaCopyOp):
        raise TypeError(f'it takes a TMA operation such as cpasync.CopyBulkTensorTileG2SOp(), and got {op}')
    if _core.rank(staged) not in (modes, modes + 1):
        raise ValueError(f'the shared layout needs {modes} modes, and may have one more for its stages. It is {staged}')
    stage = staged if _core.rank(staged) == modes else _core.select(staged, list(range(modes)))
    if internal_type is not None:
        if not isinstance(internal_type, _NumericMeta):
            raise TypeError(f'internal_type must be a numeric type, and is {internal_type}')
        if internal_type.width == 8 and tensor.element_type.width < 8:
            tensor = _cute.make_tensor(
                _pointer_with(tensor.iterator, _unpacked_type(tensor.element_type), None, None, None), tensor.layout
            )
        else:
            make = make[internal_type]
    value = make(
        _find_operation(op._name),
        _without_idle_strides(tensor),
        _swizzling_bytes(stage, tensor.element_type.width),
        *rest,
    )
    return (
        value
        if _is_unknown(value)
        else TmaInfo(_CopyAtom(op, value), _cute.get_tma_tensor(value, tensor.layout.shape), staged)
    )


def make_tiled_tma_atom(op, gmem_tensor, smem_layout_, cta_tiler, num_multicast=1, *, internal_type=None):
    """A TMA atom with the largest box that the two layouts allow, and the global tensor as its coordinates."""
    if num_multicast != 1 and isinstance(op, CopyBulkTensorTileG2SOp):
        raise ValueError(f'num_multicast is {num_multicast}. Use CopyBulkTensorTileG2SMulticastOp')
    return _described(
        _cute.make_tma_atom,
        op,
        gmem_tensor,
        smem_layout_,
        _core.rank(cta_tiler),
        internal_type,
        cta_tiler,
        num_multicast if getattr(op, '_multicasts', False) else 1,
    )


def CopyBulkTensorTileG2SNonExecTrait(value):
    return value


def _for_operand(make):
    def make_tiled_tma_atom(
        op, gmem_tensor, smem_layout, mma_tiler_mnk, tiled_mma, cluster_shape_vmnk=None, *, internal_type=None
    ):
        """A TMA atom for a block's part of an operand of the MMA, and the global tensor as its coordinates."""
        if cluster_shape_vmnk is None and getattr(op, '_multicasts', False):
            raise ValueError('a multicast needs cluster_shape_vmnk')
        return _described(
            make,
            op,
            gmem_tensor,
            smem_layout,
            3,
            internal_type,
            mma_tiler_mnk,
            tiled_mma,
            cluster_shape_vmnk or (1, 1, 1, 1),
        )

    return make_tiled_tma_atom


make_tiled_tma_atom_A, make_tiled_tma_atom_B = (
    _for_operand(_cute.make_tma_atom_A_sm100),
    _for_operand(_cute.make_tma_atom_B_sm100),
)


def tma_partition(atom, cta_coord, cta_layout, smem_tensor, gmem_tensor):
    """Regroups the first modes as (box, boxes). Gives the shared tensor, and then the global ones."""
    parts = _cute.tma_partition(
        atom,
        cta_coord,
        cta_layout,
        smem_tensor,
        *(gmem_tensor if isinstance(gmem_tensor, (list, tuple)) else [gmem_tensor]),
    )
    return parts if _is_unknown(parts) else (parts[-1], *parts[:-1])


def create_tma_multicast_mask(cta_layout_vmnk, cta_coord_vmnk, mcast_mode):
    """A bit for each block that differs from this one only in that mode."""
    if _core.rank(cta_layout_vmnk) != 4 or _core.rank(cta_coord_vmnk) != 4:
        raise ValueError('the layout and the coordinate each need four modes: V, M, N and K')
    return _Int16(_cute.create_tma_multicast_mask[mcast_mode](cta_layout_vmnk, cta_coord_vmnk))


def group_bulk_copy_modes(src, dst):
    return _core.group_modes(src, 0), _core.group_modes(dst, 0)


def prefetch_descriptor(*args, **named):
    """Moves a tensor map. A copy through one that the kernel keeps in memory is reported as not followed."""


copy_tensormap = update_tma_descriptor = fence_tma_desc_acquire = fence_tma_desc_release = cp_fence_tma_desc_release = (
    prefetch_descriptor
)
