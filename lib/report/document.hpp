// What a command has to say, apart from how it is drawn. All text here is plain: each renderer escapes it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace initbench {

enum class Tone : std::uint8_t { plain, good, bad, quiet, observed };

struct Cell {
  Cell(std::string cell_text = {}, Tone cell_tone = Tone::plain)
      : text(std::move(cell_text)), tone(cell_tone) {}
  Cell(const char* cell_text) : text(cell_text) {}

  std::string text;
  Tone tone = Tone::plain;
  std::optional<double> value = std::nullopt;  // by which a page sorts it
};

using Row = std::vector<Cell>;

struct Table {
  Row header;
  std::vector<Row> rows = {};
  std::size_t key_columns = 1;  // those that say which row it is

  // Whether its cells start as numbers do.
  bool is_numeric(std::size_t column) const;
  void drop_empty_columns();
};

struct Heading {
  std::string text;
  int level = 2;
};

struct Paragraph {
  std::string text;
  Tone tone = Tone::plain;
};

struct Code {
  std::string text;
  std::string language = {};
};

// Only a page shows it.
struct Picture {
  std::string svg;
  std::string caption;
};

using Block = std::variant<Heading, Paragraph, Table, Code, Picture>;
using Document = std::vector<Block>;

void append(Document& document, Document more);

std::string to_terminal(const Document& document, bool colour);
std::string to_markdown(const Document& document);
std::string to_csv(const Table& table);

}  // namespace initbench
