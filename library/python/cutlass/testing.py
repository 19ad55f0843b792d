# `cutlass.testing` and `cute.testing`. A benchmark calls its function at most once, and its time is unknown.
from itertools import product as _product
from types import SimpleNamespace as _Namespace
from cutlass.cutlass_dsl import jit as _jit


class CantImplementError(Exception):
    pass


class JitArguments:
    def __init__(self, /, *args, **kwargs):
        self.args, self.kwargs = args, kwargs

    def add_to_scope(self, references):
        pass


def benchmark(callable, *, kernel_arguments=None, workspace_generator=None, **how):
    if not (hasattr(callable, '_compilation') and _has_run(callable._compilation)):
        arguments = workspace_generator() if workspace_generator else kernel_arguments or JitArguments()
        callable(*arguments.args, **arguments.kwargs)
    return _read_clock()


def get_workspace_count(one_workspace_bytes, warmup_iterations, iterations):
    return 1


def _first(params_dict):
    return {
        name: _setting('parameters', name, choices[0], tuple(choices[1:]), True)
        for name, choices in (params_dict or {}).items()
    }


def tune(func, params_dict=None, kernel_arguments=JitArguments(), **how):
    """Gives the first choice of parameters that the function accepts, since no time is measured."""
    for values in [_first(params_dict).values(), *_product(*(params_dict or {}).values())]:
        choice = dict(zip(params_dict or {}, values))
        try:
            run = func(*kernel_arguments.args, **kernel_arguments.kwargs, **choice)
        except (ValueError, TypeError, CantImplementError):
            continue
        run()
        return choice
    raise ValueError('the function accepts none of the choices')


def autotune_jit(params_dict=None, **how):
    def tuned(f):
        def first(*args, **named):
            return f(*args, **_first(params_dict) | named)

        return first

    return tuned


@_jit
def assert_(cond, msg=None):
    if not cond:
        if not _is_unknown(cond):
            _warn(f'this assertion fails{": " + msg if msg else ""}')


def convert(src, dst):
    """Converts each element of one tensor to the type of the other."""
    views = [(tensor._pointer, tensor.stride) for tensor in (dst, src, src)]
    _host_apply(src.shape, 'copy', '', *views)


TensorInitConfig = _Namespace


def add_tensor_init_args(parser, supports_int_dtypes=True):
    parser.add_argument('--init_normal', action='store_true')
    parser.add_argument('--normal_mean', type=float, default=0.0)
    parser.add_argument('--normal_std', type=float, default=1.0)


def validate_tensor_init_args(args, parser):
    pass


def tensor_init_config_from_args(args):
    return TensorInitConfig(init_normal=args.init_normal, normal_mean=args.normal_mean, normal_std=args.normal_std)


def should_use_normal_init(config, dtype):
    return config.init_normal and dtype.is_float
