class nullcontext:
    def __init__(self, value=None):
        self.value = value

    def __enter__(self):
        return self.value

    def __exit__(self, *details):
        pass


class _Managed:
    def __init__(self, steps):
        self.steps = steps

    def __enter__(self):
        return next(self.steps)

    def __exit__(self, *details):
        next(self.steps, None)


def contextmanager(f):
    return lambda *args, **named: _Managed(f(*args, **named))
