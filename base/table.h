// Helpers for the tables in which each row describes one enumerator.
// Standard headers only, since the compiler plugin uses them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace mlwrap {

template <class Enum>
constexpr size_t index_of(Enum value) {
  return static_cast<size_t>(value);
}

// True if row N describes enumerator N, and no enumerator lacks a row.
template <class Table>
constexpr bool follows_its_enum(const Table& table) {
  for (size_t i = 0; i < table.size(); ++i) {
    if (index_of(table[i].id) != i) return false;
  }
  return table.size() == index_of(decltype(table[0].id)::count);
}

// Null if no row has the name.
template <class Table>
constexpr const typename Table::value_type* find_row(const Table& table, std::string_view name) {
  for (const auto& row : table) {
    if (row.name == name) return &row;
  }
  return nullptr;
}

// "exact, full, balanced, fast", for messages.
template <class Table>
std::string names_in(const Table& table) {
  std::string names;
  for (const auto& row : table) (names += names.empty() ? "" : ", ") += row.name;
  return names;
}

}  // namespace mlwrap
