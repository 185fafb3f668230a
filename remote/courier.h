// The process that talks to a remote for the daemon or for a command. It alone links the network's
// libraries and parses what a server sends, and whatever hangs in it can be killed.
#pragma once

#include <sys/types.h>

#include <optional>

#include "base/descriptor.h"
#include "base/result.h"
#include "remote/address.h"
#include "remote/parcel.h"

namespace mlwrap::remote {

// A larger value is neither written nor read.
inline constexpr size_t kMostValueBytes = size_t{96} << 20;

enum class Task : uint8_t {
  get,
  put,
  // These two get a parcel, and check it. Nobody is waiting for the second.
  look_up,
  prefetch,
  // Adds the entry to the label's parcel. The value is the path of its file.
  upload,
  count
};

struct Errand {
  static constexpr uint8_t kKind = 'e';
  Task task = Task::get;
  std::string label{};
  std::string value{};
  // For an upload, with no file yet.
  Copy copy{};
  uint64_t id = 0;

  static auto fields(auto& self) {
    return std::tie(self.task, self.label, self.value, self.copy, self.id);
  }
};

enum class Fate : uint8_t {
  done,
  // There is no such value, or no entry that is fit to upload.
  absent,
  // The value is damaged, unsigned, too large or unsafe. For a write, the receipt says why.
  rejected,
  // The value of the receipt says why, without any secret.
  failed,
  count
};

struct Receipt {
  static constexpr uint8_t kKind = 'r';
  Fate fate = Fate::absent;
  std::string value{};
  uint64_t id = 0;

  static auto fields(auto& self) { return std::tie(self.fate, self.value, self.id); }
};

class Courier {
 public:
  explicit Courier(const Address& address);
  Courier(const Courier&) = delete;
  Courier& operator=(const Courier&) = delete;
  ~Courier();

  // If it cannot be sent at once, the courier is dismissed.
  void send(const Errand& errand);
  // Waits for the next, in any order. Nothing once the courier has gone. Another thread may call
  // it.
  [[nodiscard]] std::optional<Receipt> receive() const;
  void dismiss();

  // Runs the errands and waits for all. Gives the receipts in their order, or the first failure.
  Result<std::vector<Receipt>> run(std::vector<Errand> errands);

  static constexpr const char* kGone = "mlwrap-courier has died, or cannot start without libcurl";

 private:
  Descriptor socket_;
  pid_t process_ = 0;
};

}  // namespace mlwrap::remote
