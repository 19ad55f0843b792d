class SimpleNamespace:
    def __init__(self, /, **fields):
        for name, value in fields.items():
            setattr(self, name, value)

    def __repr__(self):
        return f'namespace({", ".join(f"{k}={v!r}" for k, v in vars(self).items())})'

    def __eq__(self, other):
        return isinstance(other, SimpleNamespace) and vars(self) == vars(other)


class MethodType:
    def __new__(cls, f, owner):
        return lambda *args, **named: f(owner, *args, **named)


FunctionType = LambdaType = _function
NoneType = _NoneType
