from cuda.bindings.driver import *
import cuda.bindings.driver as _model


def __getattr__(name):
    return getattr(_model, name)
