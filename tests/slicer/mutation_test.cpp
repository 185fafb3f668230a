// Whatever happens to the headers, a build through mlwrap is the plain compiler's.
#include <random>

#include "tests/support/slicing.h"

namespace mlwrap {
namespace {

using Lines = std::vector<std::string>;

const std::array<Lines, 2> kHeaders{
    Lines{"typedef int count_t;", "#define LIMIT 8", "enum colour { red, green = LIMIT, blue };",
          "struct node;", "struct leaf { char tag; count_t weight; };",
          "typedef struct node* link_t;", "int visit(struct node*, int);",
          "struct node { link_t next; struct leaf* leaf; int keys[LIMIT]; };",
          "extern struct node* root;", "#define TWICE(x) ((x) + (x))",
          "static inline int turn(void) { return __COUNTER__; }"},
    Lines{"static inline int weight(link_t p) { return p->leaf->weight; }", "extern int level;",
          "static inline int depth(link_t p) { int n = 0; for (; p; p = p->next) n++; return n; }",
          "_Static_assert(sizeof(struct leaf) >= 5, \"leaf\");",
          "#if LIMIT > 4\ntypedef int wide_t;\n#endif",
          "static inline int shade(enum colour c) { return TWICE(c) + blue; }",
          "int spare(count_t, struct leaf*);",
          "static inline int outer(void) { extern int hidden; return hidden; }",
          "struct pair { struct leaf first; wide_t second; };"}};

const Lines kUnits{"int f(void) { return weight(root) + __COUNTER__; }",
                   "int f(link_t p) { return visit(p, shade(green)); }",
                   "int f(struct pair* p) { return p->second + level; }"};

const Lines kPragmas{"#pragma pack(1)",
                     "#pragma GCC diagnostic warning \"-Wpadded\"",
                     "#pragma weak level",
                     "#pragma GCC diagnostic ignored \"-Wshadow\"",
                     "#pragma GCC visibility push(hidden)",
                     "#pragma GCC system_header",
                     "#pragma unknown"};

const Lines kAdditions{"int added(void);",
                       "/* a comment */",
                       "extern long hidden;",
                       "extern int n;",
                       "#define next other",
                       "#undef LIMIT",
                       "static int idle;",
                       "struct fresh { struct node* p; };",
                       "union leaf;",
                       "static inline int more(void) { return __COUNTER__; }",
                       "int visit(link_t, int) __attribute__((const));"};

class MutationTest : public SlicingSandbox, public testing::WithParamInterface<int> {
 protected:
  size_t below(size_t limit) { return random_() % limit; }

  void mutate(Lines& lines) {
    const auto line = lines.begin() + below(lines.size());
    switch (below(8)) {
      case 0:
        lines.erase(line);
        break;
      case 1:
        if (const size_t at = line->find("int"); at != std::string::npos)
          line->replace(at, 3, below(2) == 0 ? "long" : "char");
        break;
      case 2:
        std::swap(*line, lines[below(lines.size())]);
        break;
      case 3:
        line->erase(below(line->size()), 1);
        break;
      case 4:
        lines.insert(line, kPragmas[below(kPragmas.size())]);
        break;
      default:
        lines.insert(line, kAdditions[below(kAdditions.size())]);
    }
  }

  std::mt19937 random_{static_cast<unsigned>(GetParam())};
};

TEST_P(MutationTest, StatusMessagesAndObjectsStayPlain) {
  flags_ += GetParam() % 2 == 0 ? " -Wshadow -Wundef -std=gnu11" : " -Wextra -fPIC";
  std::array<Lines, 2> headers = kHeaders;
  std::map<Way, int> ways;
  for (int step = 0; step < 24 && !HasFailure(); ++step) {
    const auto before = headers;
    if (step > 0) mutate(headers[below(2)]);
    std::string both;
    for (size_t i = 0; i < headers.size(); ++i) {
      std::string text;
      for (const std::string& line : headers[i]) text += line + "\n";
      write(std::format("h{}.h", i), text);
      both += text;
    }
    SCOPED_TRACE(both);
    bool noisy = false;
    for (size_t i = 0; i < kUnits.size(); ++i) {
      write(std::format("u{}.c", i), "#include \"h0.h\"\n#include \"h1.h\"\n" + kUnits[i] + "\n");
      ++ways[compile(std::format("u{}", i))];
      noisy |= status_ != 0 || (!messages_.empty() && below(2) == 0);
    }
    if (noisy) headers = before;
  }
  EXPECT_GT(ways[Way::sliced], 3);
  EXPECT_GT(ways[Way::slice_hit], 3);
}

INSTANTIATE_TEST_SUITE_P(, MutationTest, testing::Range(0, 4));

}  // namespace
}  // namespace mlwrap
