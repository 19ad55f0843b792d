class nullcontext:
    def __init__(self, value=None):
        self.value = value

    def __enter__(self):
        return self.value

    def __exit__(self, *details):
        pass


class _Managed:
    _catches = True

    def __init__(self, steps):
        self.steps = steps

    def __enter__(self):
        return next(self.steps)

    def __exit__(self, kind, error, trace):
        try:
            next(self.steps) if error is None else self.steps.throw(error)
        except StopIteration:
            return error is not None


def contextmanager(f):
    return lambda *args, **named: _Managed(f(*args, **named))


class suppress(nullcontext):
    _catches = True

    def __init__(self, *kinds):
        self.value, self.kinds = None, kinds

    def __exit__(self, kind, error, trace):
        return isinstance(error, self.kinds)


class ExitStack:
    def __init__(self):
        self._exits = []

    def __enter__(self):
        return self

    def enter_context(self, manager):
        entered = manager.__enter__()
        self._exits.append(manager.__exit__)
        return entered

    def callback(self, f, /, *args, **named):
        self._exits.append(lambda *details: f(*args, **named))

    def __exit__(self, *details):
        while self._exits:
            self._exits.pop()(*details)
