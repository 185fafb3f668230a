// waiving_cc BITS gcc ARGS...: compiles every function `bare`, with those guards switched off.
#include <fcntl.h>

#include <cstdlib>

#include "base/frame.h"
#include "base/process.h"
#include "base/text.h"
#include "integrations/gcc/plugin_contract.h"
#include "predictor/unit.h"

int main(int argc, char** argv) {
  using namespace mlwrap;
  const GuardSet waived = argc > 2 ? parse_number<GuardSet>(argv[1]).value_or(0) : 0;
  std::array<int, 2> ends{};
  if (waived == 0 || socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) std::abort();
  Command command = Command::of({argv + 2, argv + argc});
  command.arguments.push_back(std::string("-fplugin=") + getenv("PLUGIN"));
  command.environment = {std::string(gcc::kChannelVariable) + "=" + std::to_string(ends[1])};
  const auto answer = [&](const Finished&) {
    const auto message = receive_frame(ends[0]);
    const auto facts = message.value_or(Frame{}).as<UnitFacts>();
    if (!facts) return message.has_value();
    const UnitPlan plan{std::vector(facts->functions.size(), FunctionPlan{.mode = {}}), "waived",
                        waived};
    return send_bytes(ends[0], Frame::of(plan).bytes());
  };
  const auto finished = run(command, {.capture = false, .watched = ends[0], .on_readable = answer});
  return finished ? finished->status() : 2;
}
