// Searches and rewrites each line of the file argv[1], argv[2] times.
#include <re2/re2.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  for (int round = std::atoi(argv[2]); round > 0; --round) {
    const RE2 date(R"(^(\d{4})-(\d\d)-\d\d)");
    const RE2 address(R"((\w+)@(\w+)\.example)");
    const RE2 rare_word(R"((?i)\b[a-h]+[kv]\w*(s|t)\b)");
    const RE2 vowels("[aeiou]{3,}");
    std::ifstream file(argv[1]);
    std::size_t checksum = 0;
    for (std::string line; std::getline(file, line);) {
      int year = 0;
      int month = 0;
      std::string user;
      if (RE2::PartialMatch(line, date, &year, &month)) checksum += year * month;
      if (RE2::PartialMatch(line, address, &user)) checksum += user.size();
      if (RE2::PartialMatch(line, rare_word)) ++checksum;
      checksum += RE2::GlobalReplace(&line, vowels, "<\\0>");
    }
    std::cout << checksum << '\n';
  }
}
