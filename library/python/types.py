class SimpleNamespace:
    def __init__(self, /, **fields):
        for name, value in fields.items():
            setattr(self, name, value)

    def __repr__(self):
        return f'namespace({", ".join(f"{k}={v!r}" for k, v in vars(self).items())})'


FunctionType = LambdaType = MethodType = _function
NoneType = _NoneType
