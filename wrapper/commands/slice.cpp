#include <print>

#include "integrations/gcc/cache_call.h"
#include "wrapper/commands/commands.h"
#include "wrapper/find_compiler.h"
#include "wrapper/slicing/finder.h"

namespace mlwrap::commands {
namespace {

Result<> check(const slicer::Slice& slice, const Command& preprocess) {
  const auto finished = run(preprocess);
  if (!finished) return failure(finished.error());
  if (finished->wait_status != 0)
    return failure("the compiler cannot preprocess it:\n" + finished->err);
  return slice.agrees_with(finished->out);
}

}  // namespace

Result<> slice(const SliceOptions& options, const Arguments& words) {
  if (words.empty()) return failure("give a compile after --, as in: mlwrap slice -- gcc -c app.c");
  const auto context = Context::open();
  if (!context) return failure(context.error());
  const auto call = find_compiler(words);
  if (!call) return failure(call.error());
  const Command& command = call->command;
  const auto compile = call->parse();
  if (!compile)
    return failure("this is no compile of one source: " +
                   std::string(kCounters[index_of(compile.error())].help));
  const auto refuse = [&](const std::string& why) {
    return failure(compile->source + " cannot be sliced: " + why);
  };
  const auto slicing = gcc::slice_options(*compile);
  if (!slicing) return refuse(slicing.error());

  const cache::Call described = gcc::describe_for_cache(command, *compile).call;
  DaemonClient daemon = context->connect();
  SliceFinder finder(command, described, *slicing, context->folder, daemon,
                     cache_limit(context->settings));
  const auto found = finder.find(Policy::full);
  if (!found) return refuse(found.error());
  const slicer::Slice& slice = **found;
  finder.shelve(slice, {});
  const auto [whole, needed] = std::pair(slice.whole_size(), slice.needed_size());
  if (!options.check) {
    std::print("{}{} of {} declarations, {} of {} tokens\n", slice.listing(), needed.passages,
               whole.passages, needed.tokens, whole.tokens);
    return {};
  }
  return check(slice, command.with(slicing->checking, {"-E", "-P", "-w"})).transform([&] {
    std::print("{} tokens are GCC's; {} came from records of headers\n", whole.tokens,
               slice.tokens_recalled());
  });
}

}  // namespace mlwrap::commands
