// Stands in for IBM XL C/C++. It refuses what IBM's compiler reference does not allow, and leaves
// the compiling to gcc. What it was told about levels and modes goes into the object's section .xl.
// -qhmod=FOLDER is its own invention, since no public option takes .hmod files.
#include <ctime>
#include <format>
#include <map>
#include <regex>

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"

namespace mlwrap {
namespace {

[[noreturn]] void refuse(const std::string& why) {
  write_all(STDERR_FILENO, "xlc: 1501-210 (S) " + why + "\n");
  _exit(1);
}

struct Request {
  std::string stage;
  std::string output;
  Arguments inputs;
  Arguments for_gcc{"-std=gnu17"};
  int level = 0;
  bool hot = false;
  bool ipa = false;
  // Empty, "rules" or "gcc".
  std::string dependencies;
  std::string dependency_file;
  std::string modes;
  bool has_forced_header = false;

  void take_q_option(const std::string& word) {
    const std::string name = lower_case(word.substr(2, word.find('=') - 2));
    const std::string value = contains(word, "=") ? word.substr(word.find('=') + 1) : "";
    if (name == "version") {
      write_all(STDOUT_FILENO, "IBM XL C/C++ (a stand-in)\nVersion: 16.01.0000.0000\n");
      _exit(0);
    } else if (name == "optfile") {
      const std::string text = read_file(value).value();
      for (const Line& line : content_lines(text))
        take(std::ranges::to<Arguments>(words_of(line.text)));
    } else if (name == "include" && !value.empty()) {
      for_gcc.insert(for_gcc.end(), {"-include", value});
      has_forced_header = true;
    } else if (name == "makedep" && (value.empty() || value == "gcc")) {
      dependencies = value.empty() ? "rules" : value;
    } else if (name == "opt" || name == "optimize") {
      take({"-O" + value});
    } else if (name == "hot" || name == "nohot") {
      hot = name == "hot";
    } else if (name == "ipa" || name == "noipa") {
      ipa = name == "ipa";
    } else if (name == "hmod") {
      modes = value;
    } else if (name == "pic") {
      for_gcc.emplace_back("-fPIC");
    } else if (!is_among(std::array{"64", "arch", "halt", "list", "strict"}, name)) {
      refuse("command option " + word + " is not valid");
    }
  }

  void take(const Arguments& words) {
    for (auto at = words.begin(); at != words.end(); ++at) {
      const std::string& word = *at;
      const auto value = [&](size_t size) {
        return word.size() > size ? word.substr(size) : *++at;
      };
      if (!word.starts_with('-') || word.starts_with("-l")) {
        inputs.push_back(word);
      } else if (word.starts_with("-q")) {
        take_q_option(word);
      } else if (word == "-c" || word == "-S" || word == "-E") {
        if (stage != "-E") stage = word;
      } else if (std::regex_match(word, std::regex("-O[02345]?"))) {
        level = word.size() == 2 ? 2 : word[2] - '0';
        hot |= level >= 3;
        ipa |= level >= 4;
      } else if (word == "-M") {
        dependencies = "rules";
      } else if (word.starts_with("-MF")) {
        dependency_file = value(3);
      } else if (word.starts_with("-o")) {
        output = value(2);

      } else if (word.size() > 1 && contains("DILU", word.substr(1, 1))) {
        for_gcc.push_back(word.substr(0, 2) + value(2));
      } else if (word == "-g" || word == "-w") {
        for_gcc.push_back(word);
      } else {
        refuse("command option " + word + " is not valid");
      }
    }
  }
};

std::string with_new_suffix(std::string_view path, const char* suffix) {
  return std::string(path.substr(0, path.rfind('.'))) + suffix;
}

// Gives the overrides, one a line.
std::string check_pragmas(const Request& request, const std::string& text) {
  static const std::regex form(R"re(#pragma option_override\((\w+), "opt\(level, ([023])\)"\))re");
  std::string seen;
  for (const std::string_view view : split(text, '\n')) {
    if (view.starts_with("#pragma options") && request.has_forced_header)
      refuse("#pragma options must come first");
    if (!view.starts_with("#pragma option_override")) continue;
    const std::string line(view);
    std::smatch parts;
    if (!std::regex_match(line, parts, form)) refuse("malformed: " + line);
    if (std::stoi(parts[2]) >= request.level) refuse("not a lower level: " + line);
    if (!contains(text.substr(text.find(line) + line.size()), parts[1].str()))
      refuse("no such function: " + line);
    if (contains(text, "::" + parts[1].str() + "(")) refuse("a member function: " + line);
    seen += std::format("{} level {}\n", parts[1].str(), parts[2].str());
  }
  return seen;
}

std::string check_modes(const std::string& folder) {
  if (!file_exists(folder + "/default.hmod")) refuse("there is no default.hmod");
  std::string seen;
  for (const std::string& name : names_in_folder(folder).value()) {
    const std::string text = read_file(folder + "/" + name).value();
    if (name.ends_with(".hmod") &&
        !std::regex_match(text, std::regex(R"(([A-Z]+\.[A-Z.0-9]+=[a-z,0-9]+\n)*)")))
      refuse(name + " is malformed");
    if (name.ends_with(".hmod") || name == "modes.json") seen += name + ":\n" + text;
  }
  return seen;
}

void write_dependencies(const Request& request, const Command& gcc) {
  const std::string rule =
      run(gcc.with(request.for_gcc, {"-MM", "-MT", request.output, request.inputs[0]}))->out;
  std::string rules;
  for (const std::string_view name : words_of(rule)) {
    if (name != "\\" && !name.ends_with(':'))
      rules += std::format("{}: {}\n", request.output, name);
  }
  const std::string usual = with_new_suffix(request.output, ".d");
  std::string path = request.dependency_file.empty() ? usual : request.dependency_file;
  if (stamp_of(path).value_or(Stamp{}).folder()) path += "/" + std::string(name_of(usual));
  FILE* file = fopen(path.c_str(), "w");
  write_all(fileno(file), request.dependencies == "gcc" ? rule : rules);
  fclose(file);
}

[[noreturn]] void act(Request request, bool is_cxx) {
  const Command gcc = Command::of({is_cxx ? "g++" : "gcc"});
  if (is_cxx) request.for_gcc.erase(request.for_gcc.begin());
  request.for_gcc.push_back(std::format("-O{}", std::min(request.level, 3)));
  if (request.stage.empty())
    request.for_gcc.insert(request.for_gcc.end(),
                           {"-o", request.output.empty() ? "a.out" : request.output});
  if (request.stage.empty()) become(gcc.with(request.for_gcc, request.inputs));
  if (request.inputs.size() != 1) refuse("give one source");
  const std::string& source = request.inputs[0];
  if (request.stage == "-E") become(gcc.with(request.for_gcc, {"-E", source}));
  if (request.output.empty())
    request.output = with_new_suffix(name_of(source), request.stage == "-S" ? ".s" : ".o");

  std::string seen = check_pragmas(request, run(gcc.with(request.for_gcc, {"-E", source}))->out);
  seen += std::format("hot {}, ipa {}\n", request.hot, request.ipa);
  if (!request.modes.empty()) seen += check_modes(request.modes);
  // -qtimestamps is the default.
  const time_t now = time(nullptr);
  std::ignore = localtime(&now);

  std::string note = "/tmp/xlc-XXXXXX";
  const Descriptor file(mkstemp(note.data()));
  write_all(file.get(),
            std::format("__asm__({:?});\n",
                        std::format(".pushsection .xl\n.ascii {:?}\n.popsection", seen)));
  const Finished finished = run(gcc.with(request.for_gcc, {"-include", note, request.stage, source,
                                                           "-o", request.output}),
                                {.capture = false})
                                .value();
  unlink(note.c_str());
  if (finished.status() == 0 && !request.dependencies.empty()) write_dependencies(request, gcc);
  end_like(finished);
}

}  // namespace
}  // namespace mlwrap

int main(int argc, char** argv) {
  mlwrap::Request request;
  request.take({argv + 1, argv + argc});
  act(request, mlwrap::name_of(argv[0]).starts_with("xlC"));
}
