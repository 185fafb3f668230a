// What programmers' names say about a function: `parse_options` sets up, `crc32_update` computes.
// Standard headers only, since the compiler plugin uses this.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <unordered_map>

#include "predictor/features.h"

namespace mlwrap {

struct TopicRow {
  // Counts whether the function's own name has one of the words.
  Feature in_name;
  // Such a function is seldom busy, and nor is what only it calls.
  bool seldom_busy;
  std::string_view words;
};

inline constexpr std::array kTopics{
    TopicRow{Feature::named_setup, true,
             "init initialize initialise setup start startup open create register install reset "
             "connect attach load configure config option options opt opts args param params "
             "setting settings default defaults env"},
    TopicRow{Feature::named_teardown, true,
             "destroy close cleanup shutdown exit fini deinit uninit term terminate dispose "
             "unregister detach finalize drop abort cancel kill"},
    TopicRow{Feature::named_error, true,
             "error errors err strerror errmsg fail failed failure fatal panic warn warning die "
             "throw corrupt bad invalid assert exception raise oops recover repair"},
    TopicRow{Feature::named_report, true,
             "print fprint printf fprintf vfprintf puts fputs dump debug trace log show display "
             "usage help version report info stats statistics describe explain verbose message"},
    TopicRow{Feature::named_check, false, "check verify validate valid test"},
    TopicRow{Feature::named_memory, false,
             "alloc malloc calloc realloc allocate free new delete release gc sweep mark grow "
             "resize"},
    TopicRow{Feature::named_access, false, "get set is has size length len count type"},
    TopicRow{Feature::named_transfer, false,
             "read write put emit fill flush send receive recv input output copy move append"},
    TopicRow{Feature::named_container, false,
             "hash find lookup search seek insert add push pop next cmp compare equal sort merge "
             "key node cursor heap page"},
    TopicRow{Feature::named_compute, false,
             "encode decode enc dec compress decompress transform filter convert crc checksum sum "
             "update block mul div sqr bits bit pack unpack fast inner kernel loop predict "
             "compute calc process"},
    TopicRow{Feature::named_interpret, false,
             "exec execute eval run step call op match scan lex token tok parse"},
    TopicRow{Feature::named_system, false,
             "file fopen fclose dir path name stat signal time date user lock sync thread"},
};

// Bit N stands for row N of the topics.
using Topics = uint16_t;

constexpr Topics topic_bit(Feature in_name) {
  return 1U << (std::ranges::find(kTopics, in_name, &TopicRow::in_name) - kTopics.begin());
}

// A word that is run together with others, as in `newtable`, is found at either end.
inline Topics topics_of_word(std::string_view word) {
  constexpr size_t kShortestPart = 4;
  static const auto known = [] {
    std::unordered_map<std::string_view, Topics> topics;
    for (const TopicRow& row : kTopics) {
      for (std::string_view rest = row.words; !rest.empty();) {
        const std::string_view first = rest.substr(0, rest.find(' '));
        topics[first] |= topic_bit(row.in_name);
        rest.remove_prefix(std::min(first.size() + 1, rest.size()));
      }
    }
    return topics;
  }();
  const auto look_up = [](std::string_view part) -> Topics {
    const auto found = known.find(part);
    return found != known.end() ? found->second : 0;
  };
  Topics topics = look_up(word);
  if (topics != 0) return topics;
  constexpr size_t kLongestPart = 12;
  for (size_t size = kShortestPart; size < std::min(word.size(), kLongestPart); ++size) {
    topics |= look_up(word.substr(0, size)) | look_up(word.substr(word.size() - size));
  }
  return topics;
}

// Words end at anything but a letter, and where lower case turns to upper.
inline Topics topics_of(std::string_view name) {
  Topics topics = 0;
  std::string word;
  bool after_lower = false;
  for (const unsigned char c : name.substr(0, name.find('.'))) {
    if (std::isalpha(c) == 0 || (after_lower && std::isupper(c) != 0)) {
      topics |= topics_of_word(word);
      word.clear();
    }
    if (std::isalpha(c) != 0) word += static_cast<char>(std::tolower(c));
    after_lower = std::islower(c) != 0;
  }
  return topics | topics_of_word(word);
}

}  // namespace mlwrap
