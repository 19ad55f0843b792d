from cutlass.pipeline import *
import cutlass.pipeline as _model


def __getattr__(name):
    return getattr(_model, name)
