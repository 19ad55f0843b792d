def __getattr__(name):
    return _unknown(f'{name} builds MLIR by hand, which is not followed')
