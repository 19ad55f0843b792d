from cutlass.cute.arch import *
import cutlass.cute.arch as _model


def __getattr__(name):
    return getattr(_model, name)
