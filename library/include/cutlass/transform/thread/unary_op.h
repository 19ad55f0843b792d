namespace cutlass::transform::thread::UnaryTransform {
struct Identity {};
struct Conjugate {};
}  // namespace cutlass::transform::thread::UnaryTransform
