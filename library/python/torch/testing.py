from arrays import require_close as _require_close


def assert_close(actual, expected, *, rtol=None, atol=None, **how):
    name = '' if _is_unknown(actual) else actual._type.__name__
    usual = {
        'Float16': (1e-3, 1e-5),
        'BFloat16': (1.6e-2, 1e-5),
        'Float32': (1.3e-6, 1e-5),
        'Float64': (1e-7, 1e-7),
    }.get(name, (0, 0))
    _require_close(actual, expected, *(usual if rtol is None else (rtol, atol)))
