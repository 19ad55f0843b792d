# The rarer names of `cute.arch` that are one arithmetic instruction.
from cutlass.base_dsl.typing import BFloat16 as _BFloat16, Float32 as _Float32, Int32 as _Int32, Uint32 as _Uint32
from cutlass.cute.arch import _instruction


def bfi(replacement, value, start, length):
    """The value, with that many bits from start upwards taken from the replacement."""
    return _instruction(f'bfi.b{value.width}', value.dtype, replacement, value, _Uint32(start), _Uint32(length))


def mul24(a, b, hi=False):
    return _instruction(f'mul24.{"hi" if hi else "lo"}.{"s" if a.signed else "u"}32', a.dtype, a, b)


def mad24(a, b, c, hi=False):
    return mul24(a, b, hi) + c


def add_sat_int(a, b):
    return _instruction('add.sat.s32', _Int32, a, b)


def sub_sat_int(a, b):
    return _instruction('sub.sat.s32', _Int32, a, b)


def shf(a, b, shift, kind='l'):
    """Shifts the 64 bits that have b above a. A shift to the left gives their upper half, and one to the right the lower."""
    way = {'l': 'l.wrap', 'r': 'r.wrap', 'clamp_left': 'l.clamp', 'clamp_right': 'r.clamp'}[kind]
    return _instruction(f'shf.{way}.b32', a.dtype, a, b, _Int32(shift))


def cvt_f32_tf32(src_f32):
    return _instruction('cvt.rna.tf32.f32', _Int32, _Float32(src_f32))


def cvt_f32x2_bf16x2(src_vec2):
    word = _instruction('cvt.rn.satfinite.bf16x2.f32', _Int32, src_vec2[1], src_vec2[0])
    return _vector((word,), (1,), _Int32).bitcast(_BFloat16)


def _converting(dtype):
    return lambda values, length=None: values.to(dtype)


cvt_i8x4_to_f32x4 = cvt_i8x2_to_f32x2 = _converting(_Float32)
cvt_i8_bf16 = cvt_i8x2_to_bf16x2 = cvt_i8x4_to_bf16x4 = cvt_i8_bf16_intrinsic = _converting(_BFloat16)


def warpsize():
    return _Int32(32)
