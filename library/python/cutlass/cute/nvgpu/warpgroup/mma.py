from cutlass.cute.nvgpu.warpgroup import *
import cutlass.cute.nvgpu.warpgroup as _model


def __getattr__(name):
    return getattr(_model, name)
