/** `argparse`. It reads the arguments that the run is given, so that with none the defaults hold. */
export const ARGPARSE = String.raw`
from types import SimpleNamespace as Namespace

class ArgumentTypeError(Exception): pass
class BooleanOptionalAction: pass
class RawTextHelpFormatter: pass
ArgumentDefaultsHelpFormatter = RawDescriptionHelpFormatter = RawTextHelpFormatter
SUPPRESS = '==SUPPRESS=='

class ArgumentParser:
    def __init__(self, *args, parents=(), **settings):
        self._options = [option for parent in parents for option in parent._options]
        self._defaults = {}

    def add_argument(self, *names, action='store', dest=None, type=str, nargs=None, choices=None, const=None, required=False, **rest):
        longest = ([name for name in names if name[:2] == '--'] or names)[0]
        default = rest.get('default', {'store_true': False, 'store_false': True}.get(action))
        dest = dest or longest.lstrip('-').replace('-', '_')
        self._options.append(Namespace(names=names, action=action, dest=dest, type=type, nargs=nargs, choices=choices, const=const, required=required, default=default))

    def add_argument_group(self, *args, **settings): return self
    add_mutually_exclusive_group = add_argument_group
    def set_defaults(self, **defaults): self._defaults.update(defaults)
    def print_help(self): pass
    def error(self, message): exit(f'{message}. Give the program its arguments after --, or under Inputs')

    def _read(self, option, word):
        try: value = option.type(word)
        except (ValueError, TypeError, ArgumentTypeError) as error: self.error(f'argument {option.names[0]}: {error}')
        if option.choices is not None and value not in option.choices: self.error(f'argument {option.names[0]}: {word} is not one of {list(option.choices)}')
        return value

    def _take(self, option, words, old, is_attached=False):
        fixed = {'store_true': True, 'store_false': False, 'store_const': option.const}
        if option.action in fixed: return fixed[option.action]
        if option.action == 'count': return (old or 0) + 1
        most, values = option.nargs if isinstance(option.nargs, int) else len(words) if option.nargs in ('*', '+') else 1, []
        if is_attached: values.append(self._read(option, words.pop(0)))
        while words and len(values) < most and not _matches(r'--?[A-Za-z].*', words[0]): values.append(self._read(option, words.pop(0)))
        if not values and option.nargs not in ('*', '?'): self.error(f'argument {option.names[0]} needs a value')
        value = values if option.nargs not in (None, '?') else values[0] if values else option.const
        return [*(old or []), value] if option.action == 'append' else value

    def parse_known_args(self, args=None):
        words = list(_program_arguments()[1:] if args is None else args)
        flags = {name: option for option in self._options for name in option.names if name[0] == '-'}
        negated = {'--no-' + name[2:]: option for name, option in flags.items() if option.action is BooleanOptionalAction}
        positional = [option for option in self._options if option.names[0][0] != '-']
        values, spare = {}, []
        while words:
            name, equals, attached = words[0].partition('=')
            option = flags.get(name) or negated.get(name)
            if option is not None:
                words[:1] = [attached] if equals else []
                values[option.dest] = name in flags if option.action is BooleanOptionalAction else self._take(option, words, values.get(option.dest, option.default), equals != '')
            elif positional and name[:2] != '--':
                option = positional.pop(0)
                values[option.dest] = self._take(option, words, None)
            else: spare.append(words.pop(0))
        for option in self._options:
            if option.dest in values: continue
            default = self._defaults.get(option.dest, option.default)
            if option.required or (option in positional and option.nargs not in ('*', '?')): default = _missing_argument(option.dest)
            elif default is None and option in positional and option.nargs == '*': default = []
            values[option.dest] = option.type(default) if not _is_unknown(default) and isinstance(default, str) else default
        return Namespace(**self._defaults | values), spare

    def parse_args(self, args=None):
        values, spare = self.parse_known_args(args)
        if spare: self.error(f'unrecognized arguments: {" ".join(spare)}')
        return values
`;

/** `types` */
export const TYPES = String.raw`
class SimpleNamespace:
    def __init__(self, /, **fields):
        for name, value in fields.items(): setattr(self, name, value)
    def __repr__(self): return f'namespace({", ".join(f"{k}={v!r}" for k, v in vars(self).items())})'

FunctionType = LambdaType = MethodType = _function
NoneType = _NoneType
`;

/** `contextlib` */
export const CONTEXTLIB = String.raw`
class nullcontext:
    def __init__(self, value=None): self.value = value
    def __enter__(self): return self.value
    def __exit__(self, *details): pass

class _Managed:
    def __init__(self, steps): self.steps = steps
    def __enter__(self): return next(self.steps)
    def __exit__(self, *details): next(self.steps, None)

def contextmanager(f): return lambda *args, **named: _Managed(f(*args, **named))
`;

/** `sys` */
export const SYS = String.raw`
from types import SimpleNamespace as _Namespace

path, maxsize, version_info, platform, exit = [], 2 ** 63 - 1, (3, 12, 0), 'linux', exit
stdout = _Namespace(name='<stdout>', write=_write, flush=lambda: None)
stderr = _Namespace(name='<stderr>', write=lambda text: None, flush=lambda: None)
def __getattr__(name): return list(_program_arguments()) if name == 'argv' else _unknown(f'sys.{name} is not followed')
`;

/** `os`. The environment is empty, and there is no file system. */
export const OS = String.raw`
environ, sep = {}, '/'
def getenv(name, default=None): return environ.get(name, default)
def makedirs(*args, **settings): pass
`;

/** `os.path` */
export const OS_PATH = String.raw`
def dirname(path): return path[:max(0, path.rfind('/'))]
def basename(path): return path[path.rfind('/') + 1:]
def abspath(path): return path
realpath = normpath = abspath

def join(path, *parts):
    for part in parts: path = part if path == '' or part[:1] == '/' else path.removesuffix('/') + '/' + part
    return path
`;

/** `time` */
export const TIME = String.raw`
def time(): return _unknowable('it depends on the clock')
perf_counter = perf_counter_ns = monotonic = time_ns = time
def sleep(seconds): pass
`;

/** `copy` */
export const COPY = String.raw`
def _copied(value, f):
    if isinstance(value, dict): return {key: f(item) for key, item in value.items()}
    if type(value) in (list, tuple, set): return type(value)(map(f, value))
    if not _is_instance(value) or hasattr(value, '__singleton__'): return value
    made = _new_instance(type(value))
    for name, field in vars(value).items(): _store_attribute(made, name, f(field))
    if hasattr(value, '__value__'): _store_attribute(made, '__value__', value.__value__)
    return made

def copy(value): return _copied(value, lambda item: item)
def deepcopy(value): return _copied(value, deepcopy)
`;

/** `abc` */
export const ABC = String.raw`
class ABCMeta(type): pass
class ABC: pass
def abstractmethod(f): return f
`;

/** A module such as `logging`, of which nothing reaches standard output or changes a value. */
export const SILENT = String.raw`
class _Silent:
    def __call__(self, *args, **named): return self
    def __getattr__(self, name): return self
    def __enter__(self): return self
    def __exit__(self, *details): pass

def __getattr__(name): return _Silent()
`;

/** `cuda.bindings.driver`. Its calls succeed. */
export const CUDA_DRIVER = String.raw`
class CUstream:
    def __init__(self, handle=0): self.handle = handle
    def __int__(self): return self.handle

class CUstream_flags:
    CU_STREAM_DEFAULT, CU_STREAM_NON_BLOCKING = 0, 1

class CUresult:
    CUDA_SUCCESS = 0

def cuInit(flags): return (0,)
def cuDeviceGetCount(): return 0, 1
def cuStreamCreate(flags): return 0, CUstream(1)
def cuStreamSynchronize(stream): return (0,)
def cuCtxSynchronize(): return (0,)
`;
