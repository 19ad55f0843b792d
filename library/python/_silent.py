# For a module such as `logging`, of which nothing reaches standard output or changes a value.


class _Silent:
    def __call__(self, *args, **named):
        return self

    def __getattr__(self, name):
        return self

    def __enter__(self):
        return self

    def __exit__(self, *details):
        pass


def __getattr__(name):
    return _Silent()
