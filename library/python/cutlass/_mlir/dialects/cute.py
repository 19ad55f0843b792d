from cutlass._mlir import __getattr__


class PtrType:
    get = staticmethod(lambda value_type, *properties, **named: value_type)


def recast_iter(value_type, pointer, **where):
    return pointer if value_type == 'tma_descriptor' else __getattr__('recast_iter')
