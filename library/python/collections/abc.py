from typing import *
import typing as _model


def __getattr__(name):
    return getattr(_model, name)
