from cutlass.cute.nvgpu.tcgen05 import *
import cutlass.cute.nvgpu.tcgen05 as _model


def __getattr__(name):
    return getattr(_model, name)
