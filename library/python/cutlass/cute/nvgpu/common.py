from cutlass.cute.nvgpu import *
import cutlass.cute.nvgpu as _model


def __getattr__(name):
    return getattr(_model, name)
