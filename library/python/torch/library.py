def custom_op(name, fn=None, /, **how):
    """Gives the function itself. What is registered for torch.compile is never called."""
    if fn is None:
        return lambda f: custom_op(name, f)
    fn.register_fake = lambda fake: fake
    fn.register_autograd = lambda *args, **named: None
    return fn


def register_fake(op, func=None, /, **how):
    return func or (lambda fake: fake)


def __getattr__(name):
    return _unknown(f'torch.library.{name} is not followed')
