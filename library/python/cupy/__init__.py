# NumPy's functions, with the arrays that they make placed on the device.
import numpy as _numpy
from types import SimpleNamespace as _Namespace


class _OnDevice:
    def __init__(self, target):
        self._target = target

    def __getattr__(self, name):
        return _OnDevice(getattr(self._target, name))

    def __call__(self, *args, **named):
        _numpy._placement.on_device = True
        try:
            made = self._target(*args, **named)
        finally:
            _numpy._placement.on_device = False
        return _OnDevice(made) if isinstance(made, _Namespace) else made


def __getattr__(name):
    found = getattr(_numpy, name)
    makes_arrays = isinstance(found, _Namespace) or (callable(found) and not isinstance(found, type))
    return _OnDevice(found) if makes_arrays and name not in _numpy._NAMED else found
