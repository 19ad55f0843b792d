struct alignas(8) cuFloatComplex {
  float x, y;
};
struct alignas(16) cuDoubleComplex {
  double x, y;
};
cuFloatComplex make_cuFloatComplex(float x, float y) { return {x, y}; }
cuDoubleComplex make_cuDoubleComplex(double x, double y) { return {x, y}; }
