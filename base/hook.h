// For the libraries that are preloaded to stand in for functions of the C library. A hook has a
// name of its own in C++, so that it need not repeat that library's declaration to the letter.
#pragma once

#include <dlfcn.h>

#include <cerrno>

namespace mlwrap {

template <class Function>
Function* next_function(const char* name) {
  const int saved = errno;
  auto* function = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
  errno = saved;
  return function;
}

}  // namespace mlwrap

#define HOOK(Type, name, parameters)                                     \
  [[gnu::visibility("default")]] Type hook_##name parameters asm(#name); \
  Type hook_##name parameters

// Declares `real`, the function that the hook stands in for.
#define REAL(name) static auto* const real = mlwrap::next_function<decltype(hook_##name)>(#name)

// Declares `mode`, which `open` takes only with some `flags`.
#define MODE_AFTER_FLAGS                                             \
  va_list rest;                                                      \
  va_start(rest, flags);                                             \
  const int mode = __OPEN_NEEDS_MODE(flags) ? va_arg(rest, int) : 0; \
  va_end(rest)
