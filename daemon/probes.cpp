#include "daemon/probes.h"

#include "base/digest.h"
#include "base/installation.h"
#include "cache/confirm.h"

namespace mlwrap {
namespace {

std::string key_of(const cache::Call& call) {
  return to_hex(
      digest_of(wire::encode(std::string("probe ") + kVersion, call.compiler, call.words)));
}

// Leaves out the folders that were searched, which differ within one build.
std::string identity_of(const std::vector<cache::Input>& inputs) {
  std::vector<std::string> states;
  for (const cache::Input& input : inputs) {
    if (input.kind == cache::InputKind::contents) states.push_back(input.state);
  }
  std::ranges::sort(states);
  return digest_of(wire::encode(states));
}

}  // namespace

void add_finding(Services& services, const std::string& key, std::vector<cache::Input> inputs,
                 const std::string& bytes, uint64_t limit) {
  cache::Conditions conditions;
  conditions.inputs = std::move(inputs);
  const std::string encoded = wire::encode(conditions);
  const std::string name = cache::entry_name(key, encoded);
  services.add_entry(name, cache::pack(name, {encoded, bytes, ""}), limit);
}

protocol::Recalled recall(Services& services, const cache::Call& call) {
  cache::Inspector inspector(call, services.hashes, services.absences);
  for (const std::string& name : services.store.entries_for(key_of(call))) {
    const std::string path = services.store.path_of(name);
    const auto conditions = cache::read_as<cache::Conditions>(path, cache::Part::conditions);
    if (!conditions || inspector.first_change(conditions->inputs) != nullptr) continue;
    if (auto bytes = cache::read_part(path, cache::Part::outputs)) {
      services.store.touch(name);
      return {std::move(*bytes), identity_of(conditions->inputs)};
    }
  }
  return {};
}

protocol::Recalled memorise(Services& services, const protocol::Memorise& request) {
  cache::Inspector inspector(request.call, services.hashes, services.absences);
  auto inputs = cache::confirm(request.observations, request.call, inspector);
  if (!inputs) return {};
  protocol::Recalled recalled{request.bytes, identity_of(*inputs)};
  add_finding(services, key_of(request.call), std::move(*inputs), request.bytes, request.max_bytes);
  return recalled;
}

}  // namespace mlwrap
