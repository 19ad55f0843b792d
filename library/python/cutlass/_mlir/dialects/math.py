from cutlass.cute.math import *
import cutlass.cute.math as _model


def __getattr__(name):
    return getattr(_model, name)
