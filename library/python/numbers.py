from typing import _kind

Integral = _kind('Integral', lambda value: isinstance(value, int))
Number = Real = _kind('Real', lambda value: isinstance(value, (int, float)))
