def relu(input):
    return input.relu()


def sigmoid(input):
    return 1 / (1 + (-input).exp())


def silu(input):
    return input * sigmoid(input)


def softplus(input):
    return input.relu() + (1 + (-input.abs()).exp()).log()


def softmax(input, dim):
    return input.softmax(dim)


def __getattr__(name):
    return _unknown(f'torch.nn.functional.{name} is not followed')
