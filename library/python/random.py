# A whole number may decide a shape, so each draw is an input that is shown as assumed.
_draws = []


def randrange(start, stop=None, step=1):
    choices = range(start) if stop is None else range(start, stop, step)
    if len(choices) == 0:
        raise ValueError('the range is empty')
    _draws.append(choices)
    return _assumed_size(f'random_{len(_draws)}', choices[len(choices) // 2])


def randint(a, b):
    return randrange(a, b + 1)


def choice(seq):
    return seq[randrange(len(seq))]


def seed(a=None):
    pass


def __getattr__(name):
    return _unknown(f'random.{name} is not followed')
