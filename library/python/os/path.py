def dirname(path):
    return path[: max(0, path.rfind('/'))] or '/' * (path[:1] == '/')


def basename(path):
    return path[path.rfind('/') + 1 :]


def abspath(path):
    return path


realpath = normpath = abspath


def join(path, *parts):
    for part in parts:
        path = part if path == '' or part[:1] == '/' else path.removesuffix('/') + '/' + part
    return path
