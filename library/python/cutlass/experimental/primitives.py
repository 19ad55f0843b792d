from enum import StrEnum as _StrEnum, auto as _auto
from cutlass.base_dsl.typing import Int32 as _Int32
from cutlass.cute.arch import _instruction, _orders, warp_redux_sync as _redux


def _members(name, words):
    return _make_class(name, (_StrEnum,), {word: _auto() for word in words.split()}, True)


GridDepAction = _members('GridDepAction', 'WAIT LAUNCH_DEPENDENTS')
PermuteMode = _members('PermuteMode', 'DEFAULT F4E B4E RC8 ECL ECR RC16')
ReductionKind = _members('ReductionKind', 'ADD AND MAX MIN OR UMAX UMIN XOR FMIN FMAX')
griddepcontrol = fence_sync_restrict = _orders


def redux_sync(val, kind, mask_and_clamp, *, abs=None, nan=None):
    return _redux(val, str(kind), mask_and_clamp, abs=abs, nan=nan)


def prmt(lo, selector, mode, *, hi=None):
    name = 'prmt.b32' if mode == 'default' else f'prmt.b32.{mode}'
    return _instruction(name, _Int32, _Int32(lo), _Int32(0 if hi is None else hi), _Int32(selector))


def mov_b32(a, *, target_type=_Int32):
    return _as_numeric(a).bitcast(target_type)
