def _copied(value, f, memo):
    if type(value) in (tuple, set):
        return type(value)(map(f, value))
    if type(value) is list:
        made = memo[id(value)] = []
        made.extend(map(f, value))
    elif type(value) is dict:
        made = memo[id(value)] = {}
        made.update([(key, f(item)) for key, item in value.items()])
    elif _is_instance(value) and not hasattr(value, '__singleton__'):
        made = memo[id(value)] = _new_instance(type(value))
        for name, field in vars(value).items():
            _store_attribute(made, name, f(field))
        if hasattr(value, '__value__'):
            _store_attribute(made, '__value__', _copied(value.__value__, f, memo))
    else:
        return value
    return made


def copy(value):
    if _is_instance(value) and hasattr(type(value), '__copy__'):
        return value.__copy__()
    return value if _is_unknown(value) else _copied(value, lambda item: item, {})


def deepcopy(value, memo=None):
    memo = {} if memo is None else memo
    if _is_unknown(value) or isinstance(value, (int, str)):
        return value
    if id(value) in memo:
        return memo[id(value)]
    if _is_instance(value) and hasattr(type(value), '__deepcopy__'):
        return value.__deepcopy__(memo)
    return _copied(value, lambda item: deepcopy(item, memo), memo)
