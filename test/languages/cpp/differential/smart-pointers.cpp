#include <cstdio>
#include <memory>
#include <vector>

struct Buffer {
  int id;
  Buffer(int id) : id(id) {}
  ~Buffer() { printf("free %d\n", id); }
};

struct Node {
  int value;
  std::unique_ptr<Node> left, right;
};

std::unique_ptr<Node> tree(int depth) {
  auto node = std::make_unique<Node>();
  node->value = depth;
  if (depth > 0) {
    node->left = tree(depth - 1);
    node->right = tree(depth - 1);
  }
  return node;
}

int total(Node const* node) { return node ? node->value + total(node->left.get()) + total(node->right.get()) : 0; }

struct Release {
  void operator()(int* p) const { printf("release %d\n", *p); }
};

int main() {
  {
    auto one = std::make_unique<Buffer>(1);
    auto moved = std::move(one);
    printf("%d %d\n", one == nullptr, moved->id);
    moved.reset(new Buffer(2));
  }
  {
    auto shared = std::make_shared<Buffer>(3);
    {
      auto again = shared;
      printf("%ld\n", shared.use_count());
    }
    printf("%ld\n", shared.use_count());
  }
  {
    std::vector<std::unique_ptr<Buffer>> pool;
    pool.push_back(std::make_unique<Buffer>(4));
    pool.emplace_back(new Buffer(5));
    pool.pop_back();
    printf("%zu\n", pool.size());
  }
  int handle = 6;
  { std::unique_ptr<int, Release> guard(&handle); }
  printf("%d\n", total(tree(3).get()));
}
