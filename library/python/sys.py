from types import SimpleNamespace as _Namespace

path, maxsize, version_info, platform, exit = [], 2**63 - 1, (3, 12, 0), 'linux', exit
stdout = _Namespace(name='<stdout>', write=_write, flush=lambda: None)
stderr = _Namespace(name='<stderr>', write=lambda text: None, flush=lambda: None)


def __getattr__(name):
    return list(_program_arguments()) if name == 'argv' else _unknown(f'sys.{name} is not followed')
