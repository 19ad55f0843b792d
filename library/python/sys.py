from types import SimpleNamespace as _Namespace

from collections import namedtuple as _namedtuple

path, modules, maxsize, platform, exit = [], {}, 2**63 - 1, 'linux', exit
version_info = _namedtuple('version_info', 'major minor micro')(3, 12, 0)
stdout = _Namespace(name='<stdout>', write=_write, flush=lambda: None)
stderr = _Namespace(name='<stderr>', write=lambda text: None, flush=lambda: None)


def _argv():
    given = _program_arguments()
    word = _unknown('it is an argument of the program')
    return list(_setting('arguments', 'sys.argv', given, tuple([given + (word,) * n for n in (1, 2, 3, 8)]), False))


def __getattr__(name):
    return _argv() if name == 'argv' else _unknown(f'sys.{name} is not followed')
