def _copied(value, f):
    if isinstance(value, dict):
        return {key: f(item) for key, item in value.items()}
    if type(value) in (list, tuple, set):
        return type(value)(map(f, value))
    if not _is_instance(value) or hasattr(value, '__singleton__'):
        return value
    made = _new_instance(type(value))
    for name, field in vars(value).items():
        _store_attribute(made, name, f(field))
    if hasattr(value, '__value__'):
        _store_attribute(made, '__value__', value.__value__)
    return made


def copy(value):
    return _copied(value, lambda item: item)


def deepcopy(value):
    return _copied(value, deepcopy)
