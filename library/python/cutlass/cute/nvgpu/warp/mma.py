from cutlass.cute.nvgpu.warp import *
import cutlass.cute.nvgpu.warp as _model


def __getattr__(name):
    return getattr(_model, name)
