-- Calls, tables, strings and arithmetic, in arg[1] rounds.
local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end

local function tree(depth)
  return depth == 0 and {} or { left = tree(depth - 1), right = tree(depth - 1) }
end

local function size(node) return node.left and 1 + size(node.left) + size(node.right) or 1 end

for round = 1, tonumber(arg[1]) do
  local words, counts, sum = {}, {}, 0
  for i = 1, 5000 do words[i] = string.format("w%x", (i * 7919 + round) % 3001) end
  table.sort(words)
  local text = table.concat(words, " ")
  for word in text:gmatch("%w+") do counts[word] = (counts[word] or 0) + 1 end
  for i = 1, 50000 do sum = sum + math.sqrt(i) / (i % 7 + 1) end
  print(fib(23), size(tree(12)), counts.w10, #text:gsub("[a-f]+", string.upper), sum)
end
