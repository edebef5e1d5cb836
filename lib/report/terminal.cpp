#include <algorithm>
#include <array>
#include <numeric>

#include "io/text.hpp"
#include "report/document.hpp"

namespace initbench {
namespace {

constexpr std::size_t page_width = 100;
constexpr std::size_t gutter = 2;
// Text is not squeezed narrower than this while the table can be split instead.
constexpr std::size_t narrowest_text = 22;

class Terminal {
 public:
  explicit Terminal(bool colour) : colour_(colour) {}

  std::string take() { return std::move(text_); }

  void operator()(const Heading& heading) {
    begin_block(false);
    for (const std::string& line : wrapped(printable(heading.text), page_width))
      text_ += paint(line, "1") + "\n";
  }

  void operator()(const Paragraph& paragraph) {
    begin_block(true);
    for (const std::string& line : wrapped(printable(paragraph.text), page_width))
      text_ += paint(line, paragraph.tone) + "\n";
  }

  void operator()(const Code& code) {
    begin_block(false);
    for (const std::string_view line : lines_of(code.text))
      text_ += line.empty() ? "\n" : "    " + printable(line) + "\n";
  }

  void operator()(const Picture& /*picture*/) {}

  // A table that is too wide is drawn in parts, each with the columns that say which row is which.
  void operator()(const Table& table) {
    std::vector<Column> columns;
    for (std::size_t index = 0; index < table.header.size(); ++index)
      columns.push_back(measure(table, index));
    const std::size_t keys = std::min(table.key_columns, columns.size());
    std::size_t next = least_width({columns.data(), keys}) < page_width * 3 / 4 ? keys : 1;
    const std::vector<Column> repeated(columns.data(), columns.data() + std::min(next, columns.size()));
    do {
      std::vector<Column> part = repeated;
      for (; next < columns.size(); ++next) {
        if (part.size() > repeated.size() && least_width(part) + gutter + columns[next].least > page_width)
          break;
        part.push_back(columns[next]);
      }
      draw(table, std::move(part));
    } while (next < columns.size());
  }

 private:
  struct Column {
    std::size_t index;
    bool numeric;
    std::size_t width;  // with nothing wrapped
    std::size_t body;   // with only the header wrapped
    std::size_t least;
  };

  static Column measure(const Table& table, std::size_t index) {
    const std::string header = printable(table.header[index].text);
    std::size_t longest_word = 1;
    for (const std::string& word : split(header, ' '))
      longest_word = std::max(longest_word, display_width(word));
    std::size_t body = longest_word;
    for (const Row& row : table.rows) body = std::max(body, display_width(printable(row[index].text)));
    const bool numeric = table.is_numeric(index);
    return {index, numeric, std::max(body, display_width(header)), body,
            numeric ? body : std::min(body, std::max(narrowest_text, longest_word))};
  }

  static std::size_t total(std::span<const Column> columns, std::size_t Column::*width) {
    std::size_t sum = 0;
    for (const Column& column : columns) sum += column.*width + (sum > 0 ? gutter : 0);
    return sum;
  }
  static std::size_t least_width(std::span<const Column> columns) { return total(columns, &Column::least); }

  void draw(const Table& table, std::vector<Column> columns) {
    for (const auto floor : {&Column::body, &Column::least}) {
      while (total(columns, &Column::width) > page_width) {
        // Numbers' headers wrap before any text does; the widest text gives way first.
        const auto slack = [&](const Column& column) {
          return column.width > column.*floor ? column.width : 0;
        };
        Column& widest = *std::max_element(columns.begin(), columns.end(),
                                           [&](const auto& a, const auto& b) { return slack(a) < slack(b); });
        if (slack(widest) == 0) break;
        widest.width = floor == &Column::body ? widest.body : widest.width - 1;
      }
    }
    begin_block(false);
    draw_row(table.header, columns, true);
    for (const Row& row : table.rows) draw_row(row, columns, false);
  }

  void draw_row(const Row& row, const std::vector<Column>& columns, bool is_header) {
    std::vector<std::vector<std::string>> cells;
    std::size_t height = 1;
    for (const Column& column : columns) {
      height = std::max(height,
                        cells.emplace_back(wrapped(printable(row[column.index].text), column.width)).size());
    }
    for (auto& lines : cells)
      lines.insert(is_header ? lines.begin() : lines.end(), height - lines.size(), "");
    for (std::size_t line = 0; line < height; ++line) {
      for (std::size_t place = 0; place < columns.size(); ++place) {
        const Column& column = columns[place];
        const std::string& text = cells[place][line];
        const std::size_t padding = column.width - std::min(column.width, display_width(text));
        text_.append(column.numeric ? padding : 0, ' ');
        text_ += is_header ? paint(text, "1") : paint(text, row[column.index].tone);
        text_.append((column.numeric ? 0 : padding) + gutter, ' ');
      }
      text_.erase(text_.find_last_not_of(' ') + 1).append("\n");
    }
  }

  // Paragraphs that follow one another are notes, one under the other.
  void begin_block(bool is_paragraph) {
    if (!text_.empty() && !(is_paragraph && after_paragraph_)) text_ += "\n";
    after_paragraph_ = is_paragraph;
  }

  std::string paint(const std::string& text, std::string_view code) const {
    if (!colour_ || code.empty() || text.empty()) return text;
    return std::string("\x1b[").append(code).append("m").append(text).append("\x1b[0m");
  }
  std::string paint(const std::string& text, Tone tone) const {
    constexpr std::array<std::string_view, 5> codes{"", "32", "31", "2", "36"};
    return paint(text, codes.at(static_cast<std::size_t>(tone)));
  }

  bool colour_;
  bool after_paragraph_ = false;
  std::string text_;
};

}  // namespace

std::string to_terminal(const Document& document, bool colour) {
  Terminal terminal(colour);
  for (const Block& block : document) std::visit(terminal, block);
  return terminal.take();
}

}  // namespace initbench
