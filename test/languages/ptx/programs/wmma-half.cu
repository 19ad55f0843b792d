#include "wmma.cuh"

int main() {
  allShapes<half, float>();
  allShapes<half, half>();
}
