// What is yet to be written to one remote, and the trail of it.
#pragma once

#include <deque>

#include "daemon/remote_line.h"

namespace mlwrap {

class Uploads {
 public:
  Uploads(RemoteLine& line, Counters& counters);

  // The entry's file is read only when its turn comes. One that links to a result has a partner.
  void add(const std::string& label, const std::string& path, const std::string& partner);

  // `idle` says that no compile is running, so the trail's last page may as well go.
  void tend(bool idle);

  // Sends all now, even to a remote that has failed.
  void hurry();
  // After `hurry`: whether all has been written, or the remote has failed or stalled again.
  [[nodiscard]] bool is_settled() const;
  [[nodiscard]] bool is_empty() const { return waiting_.empty() && under_way_ == 0; }
  // Why the last entry that has not been written was not. It is told only once.
  std::string take_trouble();

 private:
  void add_page();
  void pump();
  void on_receipt(remote::Errand errand, const remote::Receipt& receipt);

  RemoteLine& line_;
  Counters& counters_;
  std::deque<remote::Errand> waiting_;
  size_t under_way_ = 0;
  bool hurried_ = false;
  std::string trouble_;
  Backoff backoff_;
  Backoff::Clock::time_point deadline_;
  remote::Bookmark bookmark_;
  std::vector<remote::Stop> page_;
  bool page_is_new_ = false;
};

}  // namespace mlwrap
