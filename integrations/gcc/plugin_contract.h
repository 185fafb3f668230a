// How the wrapper configures the plugin. It uses the environment, because GCC copies its
// arguments into debug information.
#pragma once

namespace mlwrap::gcc {

// The number of an inherited socket, on which the messages of predictor/unit.h travel.
// Without it the plugin only checks that it fits the compiler.
inline constexpr const char* kChannelVariable = "MLWRAP_PLUGIN_CHANNEL";

// In a link, in place of that: the abstract name of a socket, to which each process that optimises
// a part of the program connects.
inline constexpr const char* kLinkVariable = "MLWRAP_PLUGIN_LINK";

// 1 if the plugin is to send the trees of every function and loop.
inline constexpr const char* kTreesVariable = "MLWRAP_PLUGIN_TREES";

// 1 if the compiler may take more memory to save time.
inline constexpr const char* kRoomyVariable = "MLWRAP_PLUGIN_ROOMY";

inline constexpr const char* kHugePagesFile = "mlwrap_pages.so";

}  // namespace mlwrap::gcc
