// The bases by which CUTLASS tells where an MMA's fragments live.
namespace cute::GMMA {
struct DescriptorIterator {};
}  // namespace cute::GMMA

namespace cute::UMMA {
struct DescriptorIterator {};
struct tmem_frg_base {};
}  // namespace cute::UMMA
