from types import SimpleNamespace as _Namespace


def isclass(value):
    return isinstance(value, type)


def isfunction(value):
    return isinstance(value, _function) and not ismethod(value)


def ismethod(value):
    return hasattr(value, '__self__')


class Parameter:
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = range(5)

    class empty:
        pass

    def __init__(self, name, kind, default=empty):
        self.name, self.default = name, default
        self.kind = ('positional', 'either', 'rest', 'keyword', 'keywords').index(kind)


def signature(f):
    while hasattr(f, '__wrapped__'):
        f = f.__wrapped__
    if not isinstance(f, _function):
        return _unknown('the signature of anything but a function is not followed')
    listed = _parameters(f.__func__)[1:] if ismethod(f) else _parameters(f)
    return _Namespace(parameters={each[0]: Parameter(*each) for each in listed})


def __getattr__(name):
    return _unknown(f'inspect.{name} is not followed')
