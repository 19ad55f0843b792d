namespace cutlass::arch {
void launch_dependent_grids() {}
void wait_on_dependent_grids() {}
}  // namespace cutlass::arch
