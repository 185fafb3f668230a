#include <print>
#include <set>

#include "base/installation.h"
#include "base/text.h"
#include "integrations/gcc/command_line.h"
#include "predictor/generated/families.h"
#include "predictor/generated/forest.h"
#include "predictor/generated/pool.h"

#include "wrapper/commands/commands.h"

namespace mlwrap::commands {
namespace {

constexpr ptrdiff_t kTreesAtATime = 256;

// Calls `use` with the trees that the options name.
Result<> with_trees(const FeaturesOptions& options, const std::function<Result<>(Specimens)>& use) {
  Forest forest;
  for (const std::string& path : options.trees) {
    if (auto read = forest.read(path); !read) return read;
  }
  const std::vector<const Specimen*> trees = options.loops ? forest.loops() : forest.functions();
  if (trees.empty())
    return failure(options.loops ? "the trees hold no loop" : "the trees hold no function");
  return use(trees);
}

Result<std::vector<Expression>> features_given(const FeaturesOptions& options) {
  std::vector<Expression> features;
  for (const std::string& text : options.features) {
    auto feature = Expression::parse(text);
    if (!feature) return failure(mlwrap::quoted(text) + ": " + feature.error());
    features.push_back(std::move(*feature));
  }
  const auto file = options.features_file.empty() ? "" : read_file(options.features_file);
  if (!file) return failure(file.error());
  for (const auto& [number, line] : content_lines(*file)) {
    auto feature = Expression::parse(line);
    if (!feature) return failure_at(options.features_file, number, feature.error());
    features.push_back(std::move(*feature));
  }
  if (features.empty())
    return failure("name a feature with --feature, or a file of them with --from");
  return features;
}

void add_words(const Pattern& pattern, std::set<Word>& words) {
  for (const Term& term : pattern) {
    words.insert(term.kind);
    for (const Criterion& test : term.tests) {
      words.insert(test.attribute);
      if (test.kind == Criterion::Kind::is_word) words.insert(static_cast<Word>(test.value));
      add_words(test.pattern, words);
    }
  }
}

// A misspelt word would only give a column of zeros.
void warn_of_strange_words(const std::vector<Expression>& features, Specimens trees) {
  std::set<Word> strange;
  for (const Expression& feature : features) {
    strange.insert(feature.subject);
    add_words(feature.pattern, strange);
  }
  strange.erase(Word::none);
  for (const Specimen* tree : trees)
    std::erase_if(strange, [&](Word word) { return tree->has(word); });
  for (const Word word : strange) complain("no tree has the word " + mlwrap::quoted(text_of(word)));
}

std::string csv_field(std::string_view text) {
  std::string field = "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

Result<> print_dump(const std::string& folder, const std::string& output) {
  std::string all;
  for (const std::string& name : names_in_folder(folder).value_or(Arguments{})) {
    const auto text = read_file(absolute_path(name, folder));
    if (!text) return failure(text.error());
    all += *text;
  }
  if (all.empty()) {
    return failure(
        "no function was compiled with mlwrap's plugin; give one compile with -c and "
        "without -flto, or a build that uses CC=\"mlwrap gcc\"");
  }
  if (!output.empty()) return replace_file(output, all);
  return write_all(STDOUT_FILENO, all) ? Result<>() : system_failure("stdout");
}

}  // namespace

Result<int> features_dump(const FeaturesOptions& options, Arguments words) {
  if (words.empty())
    return failure("give a compile after --, as in: mlwrap features dump -- gcc -O2 -c app.c");
  const auto context = Context::open();
  if (!context) return failure(context.error());
  if (gcc::parse_command_line({words.begin() + 1, words.end()}))
    words.insert(words.begin(), own_program());
  const std::string folder =
      std::format("{}/{}trees-{}", context->folder.path(), kDraftPrefix, getpid());
  Command command = Command::of(words);
  command.environment = {"MLWRAP_TREES=" + folder, "MLWRAP_POLICY=full"};
  const auto status = run(command, {.outlive_signals = true})
                          .and_then([&](const Finished& finished) -> Result<int> {
                            write_all(STDERR_FILENO, finished.out + finished.err);
                            if (finished.status() != 0) return finished.status();
                            return print_dump(folder, options.output).transform([] { return 0; });
                          });
  remove_tree(folder);
  return status;
}

Result<> features_grammar(const FeaturesOptions& options) {
  return with_trees(options, [&](Specimens trees) -> Result<> {
    std::print("{}", derive_grammar(take_census(trees), *find_row(kFamilies, options.family)));
    return {};
  });
}

Result<> features_generate(const FeaturesOptions& options) {
  return with_trees(options, [&](Specimens trees) -> Result<> {
    const auto grammar = options.grammar.empty()
                             ? grammar_of(trees, *find_row(kFamilies, options.family))
                             : Grammar::read(options.grammar);
    if (!grammar) return failure(grammar.error());
    Pool pool(*grammar, trees);
    Dice dice(options.seed);
    if (const auto filled = pool.fill(options.count, dice); !filled) return filled;
    for (size_t i = 0; i < pool.size(); ++i) std::println("{}", pool[i].feature.text());
    if (pool.size() < options.count)
      complain(std::format("only {} features were found that differ on these trees", pool.size()));
    return {};
  });
}

Result<> features_evaluate(const FeaturesOptions& options) {
  const auto features = features_given(options);
  if (!features) return failure(features.error());
  return with_trees(options, [&](Specimens trees) -> Result<> {
    warn_of_strange_words(*features, trees);
    std::string line = options.loops ? "function,loop" : "function";
    for (const Expression& feature : *features) line += "," + csv_field(feature.text());
    std::println("{}", line);
    for (const auto some : trees | std::views::chunk(kTreesAtATime)) {
      const auto columns = values_of(*features, some);
      for (const auto [row, tree] : std::views::enumerate(some)) {
        line = csv_field(tree->symbol) + (options.loops ? std::format(",{}", tree->loop) : "");
        std::array<char, 32> digits{};
        for (const std::vector<float>& values : columns)
          (line += ',')
              .append(digits.data(), std::to_chars(digits.begin(), digits.end(), values[row]).ptr);
        std::println("{}", line);
      }
    }
    return {};
  });
}

}  // namespace mlwrap::commands
