# Makes a class for each operation of the catalogue's DSL table, which checks its arguments.
from cutlass.cute.atom import CopyOp, MmaOp


class _Listed:
    def __init__(self, *args, **named):
        names = [name for name, *_ in self._parameters]
        stray = [name for name in named if name not in names[len(args) :]]
        if len(args) > len(names) or stray:
            raise TypeError(f'it takes ({", ".join(names)}), and got {stray[0] if stray else f"{len(args)} arguments"}')
        named.update(zip(names, args))
        for name, enumeration, *fallback in self._parameters:
            if name not in named and not fallback:
                raise TypeError(f'{name} is missing. It takes ({", ".join(names)})')
            setattr(self, name, named[name] if name in named else _member(enumeration, fallback[0]))
        self.__value__ = _build_operation(self._name, tuple([getattr(self, name) for name in names]))
        if isinstance(self, MmaOp):
            self._describe(*_operation_facts(self.__value__))

    def _describe(self, shape, a, b, c, vector):
        for name, value in dict(shape_mnk=shape, a_dtype=a, b_dtype=b, acc_dtype=c, sf_vec_size=vector).items():
            if value is not None and not hasattr(self, name):
                setattr(self, name, value)

    def __eq__(self, other):
        return type(self) is type(other) and all(
            getattr(self, name) == getattr(other, name) for name, *_ in self._parameters
        )

    def __repr__(self):
        return f'{type(self).__name__}({", ".join(f"{name}={getattr(self, name)}" for name, *_ in self._parameters)})'


def _member(enumeration, value):
    if enumeration is None:
        return value
    import cutlass.cute.nvgpu as found

    for name in enumeration.split('.'):
        found = getattr(found, name)
    return found[value]


def operation_classes(prefix, mma_base=MmaOp, copy_base=CopyOp):
    """By name, the classes whose names start with the prefix, such as 'warp.'."""

    def made(name):
        own = name[len(prefix) :]
        return own, _make_class(
            own,
            (_Listed, mma_base if 'Mma' in own else copy_base),
            {'_name': name, '_parameters': _operation_parameters(name)},
            True,
        )

    return dict([made(name) for name in _operation_names(prefix)])
