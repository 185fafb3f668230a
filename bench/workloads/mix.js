// Calls, objects, strings, regular expressions and JSON, in scriptArgs[0] rounds.
function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

function tree(depth) { return depth ? {left: tree(depth - 1), right: tree(depth - 1)} : {}; }

function size(node) { return node.left ? 1 + size(node.left) + size(node.right) : 1; }

for (var round = 0; round < Number(scriptArgs[0]); round++) {
  var words = [], counts = {}, sum = 0, i;
  for (i = 0; i < 1000; i++) words.push("w" + ((i * 7919 + round) % 3001).toString(16));
  words.sort().forEach(function (word) { counts[word] = (counts[word] || 0) + 1; });
  for (i = 1; i < 20000; i++) sum += Math.sqrt(i) / (i % 7 + 1);
  var text = words.join(" ").replace(/[a-f]+/g, "<$&>");
  var copy = JSON.parse(JSON.stringify(tree(9)));
  print(fib(20), size(copy), Object.keys(counts).length, text.length, sum);
}
