class ABCMeta(type):
    pass


class ABC:
    pass


def abstractmethod(f):
    return f
