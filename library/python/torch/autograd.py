from types import SimpleNamespace as _Namespace


class Function:
    @classmethod
    def apply(cls, *args):
        return cls.forward(
            _Namespace(save_for_backward=lambda *tensors: None, needs_input_grad=(False,) * len(args)), *args
        )


def __getattr__(name):
    return _unknown(f'torch.autograd.{name} is not followed')
