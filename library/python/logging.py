from _silent import __getattr__
from _silent import _Silent


class Logger(_Silent):
    def __init__(self, *args, **named):
        pass


Handler = StreamHandler = FileHandler = Formatter = Filter = Logger
