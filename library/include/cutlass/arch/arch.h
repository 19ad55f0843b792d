#define ARCHITECTURE(n)                             \
  struct Sm##n {                                    \
    static constexpr int kMinComputeCapability = n; \
  };

namespace cutlass::arch {
ARCHITECTURE(50)
ARCHITECTURE(60)
ARCHITECTURE(61)
ARCHITECTURE(70)
ARCHITECTURE(72)
ARCHITECTURE(75)
ARCHITECTURE(80)
ARCHITECTURE(86)
ARCHITECTURE(89)
ARCHITECTURE(90)
ARCHITECTURE(100)
ARCHITECTURE(101)
ARCHITECTURE(103)
ARCHITECTURE(120)
}  // namespace cutlass::arch

#undef ARCHITECTURE
