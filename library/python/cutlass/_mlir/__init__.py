# The DSL's numbers are their own IR values here, and a scalar type is its name, such as 'f32'.
def __getattr__(name):
    return _unknown(f'{name} builds MLIR by hand, which is not followed')
