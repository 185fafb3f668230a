// One C++ compile's dealings with precompiled includes. Each run of them is two files of the cache:
// what GCC wrote, and an entry that holds its inputs.
#pragma once

#include "cache/inputs.h"
#include "daemon/services.h"

namespace mlwrap {

class PrefixVisit {
 public:
  // The references must outlive it.
  PrefixVisit(Services& services, const protocol::Begin& request,
              protocol::AskAboutPrefix question);

  // `miss` is why the unit has missed.
  protocol::PrefixAdvice advise(const Cause& miss);
  protocol::PrefixAdvice keep(protocol::KeepPrefix made);

  // Another compile may have replaced the file since the advice, with one from other inputs.
  [[nodiscard]] bool is_as_advised() const { return advice_.prefix.seal == seal_of(advice_.file); }
  // Gives the inputs of the includes that the result was made with, if any.
  std::vector<cache::Input> finish(const protocol::PrefixReport& report, bool quiet,
                                   uint64_t front_end_us);

 private:
  void find();
  // Counts this edit, if it is one.
  bool is_being_edited(const Cause& miss);
  bool has_same_headers(const CompileRecord& earlier);
  [[nodiscard]] std::string key_of(size_t length) const;
  [[nodiscard]] std::string file_of(size_t length) const;
  [[nodiscard]] std::string seal_of(const std::string& file) const;

  Services& services_;
  const protocol::Begin& request_;
  const protocol::AskAboutPrefix question_;
  cache::Inspector inspector_;
  CompileLog::PrefixNote note_ = services_.log.prefix_note(request_.output);
  protocol::PrefixAdvice advice_;
  std::vector<cache::Input> inputs_;
  // This and all longer ones cannot be precompiled.
  size_t refused_ = SIZE_MAX;
  std::shared_ptr<void> claim_;
};

}  // namespace mlwrap
