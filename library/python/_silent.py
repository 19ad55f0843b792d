# For a module such as `logging`, of which nothing reaches standard output or changes a value.


class _Silent:
    def __call__(self, *args, **named):
        return self

    __getattr__ = __getitem__ = __call__

    def __iter__(self):
        return iter(())

    def __enter__(self):
        return self

    def __exit__(self, *details):
        pass


def __getattr__(name):
    return _Silent()
