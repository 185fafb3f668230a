// A sandbox in which every unit is sliced, and whose objects should still be plain gcc's.
#pragma once

#include "tests/support/sandbox.h"

namespace mlwrap {

class SlicingSandbox : public Sandbox {
 protected:
  enum class Way : uint8_t { whole, sliced, slice_hit, hit, retried };

  void SetUp() override {
    Sandbox::SetUp();
    set("MLWRAP_SLICE", "always");
    set("MLWRAP_POLICY", "full");
  }

  // Compiles NAME.c with gcc and through mlwrap, and compares status, messages, dependencies and
  // what `view_` prints of the object.
  Way compile(const std::string& name) {
    const auto through = [&](const std::string& launcher) {
      return sh("rm -f x.o x.d; " + launcher + " gcc " + flags_ + " -MD -c " + name +
                ".c -o x.o\ncat x.d; " + view_);
    };
    const Finished plain = through("");
    const Finished wrapped = through("mlwrap -z >/dev/null; mlwrap");
    EXPECT_EQ(wrapped.status(), plain.status());
    EXPECT_EQ(wrapped.err, plain.err);
    EXPECT_EQ(wrapped.out, plain.out);
    status_ = plain.status();
    messages_ = plain.err;
    const Json stats = Json::parse(ok("mlwrap stats --json"));
    if (stats["hits"] == 1) return stats["slice_hits"] == 1 ? Way::slice_hit : Way::hit;
    if (stats["retries"] == 1) return Way::retried;
    return stats["sliced"] == 1 ? Way::sliced : Way::whole;
  }

  // Has GCC accept the text in a unit of its own.
  void vet(const std::string& text) {
    write("vet.c", text + "\nint vetted;\n");
    compile("vet");
    ASSERT_EQ(messages_, "");
  }

  void append(const std::string& name, const std::string& text) { write(name, read(name) + text); }
  void replace(const std::string& name, const std::string& old, const std::string& now) {
    std::string text = read(name);
    write(name, text.replace(text.find(old), old.size(), now));
  }

  std::string flags_ = "-O2 -Wall";
  std::string view_ = "md5sum <x.o";
  // Of the last compile.
  int status_ = 0;
  std::string messages_;
};

}  // namespace mlwrap
