# Nothing is traced by torch.compile here.
def active_fake_mode():
    return None


def detect_fake_mode(inputs=None):
    return None
