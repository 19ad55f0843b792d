pi, e, tau, inf, nan = 3.141592653589793, 2.718281828459045, 6.283185307179586, float('inf'), float('nan')


def _of(name):
    def f(*args):
        result = _real(name, *args)
        if result != result and args[0] == args[0] or result == -inf and name[:3] == 'log':
            raise ValueError('math domain error')
        return result

    return f


sqrt, cbrt, exp, exp2, expm1, log1p, log2, log10, pow, fabs, fmod, copysign, erf, erfc = map(
    _of, 'sqrt cbrt exp exp2 expm1 log1p log2 log10 pow abs fmod copysign erf erfc'.split()
)
sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh = map(
    _of, 'sin cos tan asin acos atan atan2 sinh cosh tanh'.split()
)


def log(x, base=None):
    return _of('log')(x) if base is None else log(x) / log(base)


def ldexp(x, exponent):
    return x * 2.0**exponent


def floor(x):
    return x if type(x) is int else int(_real('floor', x))


def ceil(x):
    return x if type(x) is int else int(_real('ceil', x))


def trunc(x):
    return int(x)


def isqrt(n):
    root = int(sqrt(n))
    return root - (root * root > n)


def isnan(x):
    return x != x


def isinf(x):
    return abs(x) == inf


def isfinite(x):
    return abs(x) < inf


def isclose(a, b, *, rel_tol=1e-9, abs_tol=0.0):
    return a == b or abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol) and isfinite(a - b)


def gcd(*values):
    return abs(_cute.gcd(0, *values))


def lcm(*values):
    return abs(_cute.lcm(1, *values))


def factorial(n):
    return prod(range(1, n + 1))


def comb(n, k):
    return prod(range(n - k + 1, n + 1)) // factorial(k)


def prod(items, start=1):
    for item in items:
        start = start * item
    return start
