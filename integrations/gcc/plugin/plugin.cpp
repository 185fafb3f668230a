// The GCC plugin's entry point. It holds no model: the daemon chooses each function's mode, and
// the plugin measures, guards, applies and times.
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <csignal>

#include "integrations/gcc/configuration.h"
#include "integrations/gcc/plugin/prefix_checks.h"
#include "integrations/gcc/plugin/quoted_paths.h"
#include "integrations/gcc/plugin/session.h"
#include "integrations/gcc/plugin_contract.h"

#include "integrations/gcc/plugin/gcc.h"

#include <plugin-version.h>

// GCC looks this name up.
[[gnu::visibility("default")]] int plugin_is_GPL_compatible;

static_assert(mlwrap::gcc::is_known(BUILDING_GCC_MAJOR));

namespace mlwrap::plugin {
namespace {

int number_in(const char* variable) {
  const char* text = getenv(variable);
  return text != nullptr ? static_cast<int>(strtol(text, nullptr, 10)) : 0;
}

bool is_a_link() { return strcmp(lang_hooks.name, "GNU GIMPLE") == 0; }

// Zero if this process has nobody to talk to. In a link, those that only divide the work have not.
int find_channel() {
  if (!is_a_link()) return number_in(mlwrap::gcc::kChannelVariable);
  const char* name = getenv(mlwrap::gcc::kLinkVariable);
  if (name == nullptr || flag_wpa != nullptr) return 0;
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  const size_t size =
      std::string_view(name).copy(&address.sun_path[1], sizeof address.sun_path - 1);
  const int channel = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  return connect(channel, reinterpret_cast<sockaddr*>(&address),
                 offsetof(sockaddr_un, sun_path) + 1 + size) == 0
             ? channel
             : 0;
}

// GCC lists its options in DW_AT_producer, -frecord-gcc-switches and -fverbose-asm.
void hide_own_option(const char* path) {
  for (unsigned i = 0; i < save_decoded_options_count; ++i) {
    cl_decoded_option& option = save_decoded_options[i];
    if (option.opt_index == OPT_fplugin_ && strcmp(option.arg, path) == 0) {
      option.opt_index = OPT_SPECIAL_ignore;
    }
  }
}

template <auto Method>
void call(void* /*event_data*/, void* session) {
  (static_cast<Session*>(session)->*Method)();
}

void override_gate(void* gate, void* session) {
  bool& open = *static_cast<bool*>(gate);
  open = static_cast<Session*>(session)->gate(current_pass, open);
}

// Most of what the C++ parser makes stays alive, so collecting garbage meanwhile frees little. GCC
// collects at twice this size.
void collect_less_while_parsing(const char* name) {
  constexpr int kHeapKb = 384 << 10;
  static const int usual_kb =
      std::exchange(param_ggc_min_heapsize, std::max(param_ggc_min_heapsize, kHeapKb));
  const auto restore = [](void*, void*) {
    param_ggc_min_heapsize = usual_kb;
    ggc_grow();
  };
  register_callback(name, PLUGIN_ALL_IPA_PASSES_START, restore, nullptr);
}

void start(const char* name, int channel) {
  // The driver does not pass on the signal that ends it.
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  static Session session(channel, number_in(mlwrap::gcc::kTreesVariable) != 0);
  if (!is_a_link()) {
    watch_quoted_paths();
    watch_for_prefix();
  }
  if (lang_GNU_CXX() && number_in(mlwrap::gcc::kRoomyVariable) != 0)
    collect_less_while_parsing(name);
  register_callback(name, PLUGIN_ALL_IPA_PASSES_START, call<&Session::end_front_end>, &session);
  register_callback(name, PLUGIN_ALL_IPA_PASSES_END, call<&Session::ask_for_plan>, &session);
  register_callback(name, PLUGIN_ALL_PASSES_START, call<&Session::begin_function>, &session);
  register_callback(name, PLUGIN_OVERRIDE_GATE, override_gate, &session);
  register_callback(name, PLUGIN_ALL_PASSES_END, call<&Session::end_function>, &session);
  register_callback(name, PLUGIN_FINISH_UNIT, call<&Session::sign_object>, &session);
  register_callback(name, PLUGIN_FINISH, call<&Session::report>, &session);
}

}  // namespace
}  // namespace mlwrap::plugin

[[gnu::visibility("default")]] int plugin_init(plugin_name_args* plugin_info,
                                               plugin_gcc_version* version) {
  using namespace mlwrap;
  gcc_version.configuration_arguments = MLWRAP_GCC_CONFIGURATION;
  if (!plugin_default_version_check(version, &gcc_version)) return 1;
  // Annobin switches itself off beside a plugin that has no version.
  static struct plugin_info about{MLWRAP_VERSION, "chooses passes for each function"};
  register_callback(plugin_info->base_name, PLUGIN_INFO, nullptr, &about);
  plugin::hide_own_option(plugin_info->full_name);
  if (const int channel = plugin::find_channel(); channel > 0) {
    plugin::start(plugin_info->base_name, channel);
  }
  return 0;
}
