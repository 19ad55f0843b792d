from cutlass.cute.nvgpu.cpasync import *
import cutlass.cute.nvgpu.cpasync as _model


def __getattr__(name):
    return getattr(_model, name)
