from _silent import __getattr__
from _silent import _Silent


class Logger(_Silent):
    def __init__(self, *args, **named):
        pass


Handler = StreamHandler = FileHandler = Formatter = Filter = Logger
NOTSET, DEBUG, INFO, WARNING, ERROR, CRITICAL = range(0, 60, 10)
