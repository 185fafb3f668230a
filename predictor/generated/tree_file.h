// Trees as text: one JSON object a line (docs/formats/trees.md).
#pragma once

#include <functional>
#include <span>

#include "base/result.h"
#include "predictor/generated/code_tree.h"

namespace mlwrap {

inline constexpr std::string_view kTreesSuffix = ".trees";

std::string format_trees(const std::string& source, std::span<const CodeTree> trees);

// Writes them into the folder, under a name that only this compile's output has.
Result<> save_trees(const std::string& folder, const std::string& source, const std::string& output,
                    std::span<const CodeTree> trees);

// `path` only names the file in errors.
Result<> parse_trees(const std::string& path, std::string_view text,
                     const std::function<void(CodeTree)>& take);

// The file, or each file of trees in the folder.

Result<> read_trees(const std::string& path, const std::function<void(CodeTree)>& take);

}  // namespace mlwrap
