from cutlass.cute import *
import cutlass.cute as _model


def __getattr__(name):
    return getattr(_model, name)
