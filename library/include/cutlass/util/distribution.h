namespace cutlass {
struct Distribution {
  enum Kind { Invalid, Uniform, Gaussian, Identity, Sequential, AllZeros, AllOnes };
  struct Range {
    double min, max, pnan;
  };
  struct Bell {
    double mean, stddev, pnz;
  };
  struct Series {
    double start, delta;
  };
  Range uniform;
  Bell gaussian;
  Series sequential;
  Kind kind = Invalid;
  int int_scale = 0;
  Distribution& choose(Kind chosen, int scale) {
    kind = chosen;
    int_scale = scale;
    return *this;
  }
  Distribution& set_uniform(double min, double max, int scale = 0, double pnan = 0) {
    uniform = {min, max, pnan};
    return choose(Uniform, scale);
  }
  Distribution& set_gaussian(double mean, double stddev, int scale = 0, double pnz = 1) {
    gaussian = {mean, stddev, pnz};
    return choose(Gaussian, scale);
  }
  Distribution& set_sequential(double start, double delta, int scale = 0) {
    sequential = {start, delta};
    return choose(Sequential, scale);
  }
  Distribution& set_identity() { return choose(Identity, int_scale); }
};
}  // namespace cutlass
