#include <fmt/format.h>

#include <cctype>

#include "io/text.hpp"
#include "report/document.hpp"

namespace initbench {
namespace {

std::string escape_markdown(std::string_view plain) {
  const std::string text = printable(plain);
  const auto in_word = [&](std::size_t index) {
    return index < text.size() && std::isalnum(static_cast<unsigned char>(text[index])) != 0;
  };
  std::string escaped;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    if (letter == '<' || letter == '&') {
      escaped += letter == '<' ? "&lt;" : "&amp;";
      continue;
    }
    // An underscore inside a word is never emphasis.
    const bool marks_up =
        letter == '_' ? !in_word(index - 1) || !in_word(index + 1) : contains("\\`*[]>|~$#", {&letter, 1});
    if (marks_up) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string draw_row(const Row& row) {
  std::string line = "|";
  for (const Cell& cell : row) line += " " + escape_markdown(cell.text) + " |";
  return line + "\n";
}

struct Markdown {
  std::string operator()(const Heading& heading) const {
    return fmt::format("{:#>{}} {}\n", "", heading.level, escape_markdown(heading.text));
  }
  std::string operator()(const Paragraph& paragraph) const { return escape_markdown(paragraph.text) + "\n"; }
  std::string operator()(const Picture& /*picture*/) const { return ""; }

  std::string operator()(const Code& code) const {
    std::string fence = "```";
    while (contains(code.text, fence)) fence += '`';
    return fmt::format("{0}{1}\n{2}\n{0}\n", fence, join(words_of(code.language), ""), code.text);
  }

  std::string operator()(const Table& table) const {
    std::string text = draw_row(table.header) + "|";
    for (std::size_t column = 0; column < table.header.size(); ++column)
      text += table.is_numeric(column) ? "--:|" : "---|";
    text += "\n";
    for (const Row& row : table.rows) text += draw_row(row);
    return text;
  }
};

}  // namespace

std::string to_markdown(const Document& document) {
  std::vector<std::string> blocks;
  for (const Block& block : document) {
    if (std::string text = std::visit(Markdown{}, block); !text.empty()) blocks.push_back(std::move(text));
  }
  return join(blocks, "\n");
}

}  // namespace initbench
