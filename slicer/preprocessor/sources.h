// Finds and reads headers as GCC does, and notes every path that it tries.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "slicer/preprocessor/file.h"
#include "slicer/request.h"
#include "slicer/shelf.h"

namespace mlwrap::slicer {

struct Lookup {
  std::string path;
  // All zero if it is absent.
  Stamp stamp;
  // Its real path was asked for.
  bool resolved = false;
};

// Where a search starts: at a folder of the search path, or before them all in one of its own.
struct Start {
  static constexpr int kOwnFolder = -1;
  static constexpr int kNoSearch = -2;

  int folder = 0;
  std::string_view own_folder{};
  bool system = false;
};

// The result of a search. GCC has one for each spelling, and lists each as a dependency.
struct Header {
  std::string path;
  Stamp stamp;
  // Where it was found, numbered as in `Start`.
  int folder = Start::kNoSearch;
  bool system = false;
  // Null until it has been read.
  File* file = nullptr;
  bool visited = false;
};

// All of these throw Unsupported.
class Sources {
 public:
  Sources(const CompilerFacts& facts, const Shelf& shelf, const Dialect& dialect);

  // Null if there is none.
  Header* find(std::string_view name, Start start);
  File& read(Header& header);
  // For the lines that stand for the predefined macros and the command line.
  File& invent(std::string text);
  // GCC takes a file for a copy of one with `#pragma once` if contents and times are equal.
  void refuse_copies(const File& file) const;
  void mark_once(File& file);
  // Until then, GCC looks for a precompiled header beside each candidate.
  void end_precompiled() { precompiled_ = false; }

  [[nodiscard]] const std::vector<Lookup>& lookups() const { return lookups_; }
  // For the shelf. The main file is left out.
  [[nodiscard]] std::vector<Record> better_records(const Unit& unit, const Names& names) const;

 private:
  Header* try_folder(std::string_view folder, std::string_view name, bool system);
  Stamp look_at(const std::string& path, bool* is_link = nullptr);
  std::string shortest_path(const std::string& path, bool is_link);
  [[nodiscard]] Hash record_key(const Stamp& stamp) const;

  const CompilerFacts& facts_;
  const Shelf& shelf_;
  const Dialect& dialect_;
  bool precompiled_ = true;
  std::deque<Header> headers_;
  std::deque<File> files_;
  std::vector<Lookup> lookups_;
  // By name and start.
  std::unordered_map<Hash, Header*> searches_;
  std::unordered_map<Hash, File*> by_inode_;
  std::unordered_map<Hash, const File*> once_by_contents_;
  std::unordered_map<Hash, bool> own_folder_is_system_;
  std::unordered_map<Hash, bool> folder_exists_;
  std::map<std::string, std::string> real_folders_;
};

}  // namespace mlwrap::slicer
