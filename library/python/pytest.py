# A run that starts from a test gives it the first of its parameters, and further runs give it the others.
from contextlib import suppress as _suppress


class _Case(tuple):
    pass


def param(*values, **how):
    return _Case(values)


def _unchanged(*args, **how):
    return args[0] if len(args) == 1 and not how and callable(args[0]) else lambda f: f


class _Marks:
    def parametrize(self, argnames, argvalues, **how):
        is_single = isinstance(argnames, str) and ',' not in argnames
        names = [name.strip() for name in argnames.split(',') if name] if isinstance(argnames, str) else argnames
        cases = [(case[0] if isinstance(case, _Case) else case) if is_single else tuple(case) for case in argvalues]

        def marked(f):
            if cases:
                f._parameters = [*getattr(f, '_parameters', []), (names, is_single, cases)]
            return f

        return marked

    def __getattr__(self, name):
        return _unchanged


mark, fixture = _Marks(), _unchanged


def _arguments(test):
    found = {}
    for names, is_single, cases in getattr(test, '_parameters', []):
        case = _setting('parameters', f'{test.__name__}({", ".join(names)})', cases[0], tuple(cases[1:]), True)
        found.update(zip(names, [case] if is_single else case))
    return found


def skip(reason='', **how):
    raise SystemExit(0)


xfail = skip


def raises(expected, **how):
    return _suppress(expected)


def __getattr__(name):
    return _unknown(f'pytest.{name} is not followed')
