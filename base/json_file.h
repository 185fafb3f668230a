// JSON that people edit: errors name the line.
#pragma once

#include <nlohmann/json.hpp>
#include <ranges>
#include <string>

#include "base/result.h"

// The library would cast any number to an integer, whether or not it fits.
template <std::integral T>
  requires(!std::same_as<T, bool>)
struct nlohmann::adl_serializer<T> {
  static void to_json(auto& value, T number) { nlohmann::to_json(value, number); }
  static void from_json(const auto& value, T& number) {
    double given = 0;
    nlohmann::from_json(value, given);
    if (value.is_number_float() || given < static_cast<double>(std::numeric_limits<T>::min()) ||
        given > static_cast<double>(std::numeric_limits<T>::max()))
      throw json::out_of_range::create(406, value.dump() + " is no whole number that fits",
                                       nullptr);
    nlohmann::from_json(value, number);
  }
};

namespace mlwrap {

using Json = nlohmann::ordered_json;

class JsonFile {
 public:
  static constexpr int kMaxDepth = 32;

  // The top level must be an object; a blank file reads as an empty one. Comments are allowed.
  // A repeated key is an error, since one of its values would be lost.
  static Result<JsonFile> parse(std::string path, std::string text);
  static Result<JsonFile> read(const std::string& path);

  [[nodiscard]] const Json& root() const { return root_; }

  // Blames the line on which `word`, a key or a string value, first stands.
  [[nodiscard]] std::unexpected<std::string> failure_near(const std::string& word,
                                                          const std::string& cause) const;

 private:
  JsonFile(std::string path, std::string text) : path_(std::move(path)), text_(std::move(text)) {}
  [[nodiscard]] size_t line_at(size_t offset) const;

  std::string path_;
  std::string text_;
  Json root_ = Json::object();
};

// Indented, with a final newline. Bytes that are not UTF-8 are replaced.
std::string to_text(const Json& value);

// On one line, which ends it.
std::string to_line(const Json& value);

// The same as `to_text`, but a list that holds only numbers or strings, or lists of them, takes one
// line.
std::string to_table_text(const Json& value);

// What it says, without the code in brackets that starts the JSON library's messages.
std::string cause_of(const std::exception& error);

// So that it prints with at most so many decimals.
double rounded(double value, int decimals);

template <std::ranges::range Numbers>
Json rounded(const Numbers& values, int decimals) {
  Json list = Json::array();
  for (const double value : values) list.push_back(rounded(value, decimals));
  return list;
}

}  // namespace mlwrap
