#include "page/html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/embedded.hpp"
#include "io/text.hpp"
#include "results/result.hpp"

namespace initbench {
namespace {

constexpr std::size_t long_text = 30;

std::string escaped(std::string_view text) {
  constexpr std::string_view special = "&<>\"";
  constexpr std::array<std::string_view, 4> entities{"&amp;", "&lt;", "&gt;", "&quot;"};
  std::string safe;
  for (const char letter : printable(text)) {
    const std::size_t index = special.find(letter);
    safe += index < special.size() ? entities.at(index) : std::string_view(&letter, 1);
  }
  return safe;
}

std::string_view class_of(Tone tone) {
  constexpr std::array<std::string_view, 5> classes{"", "good", "bad", "quiet", "observed"};
  return classes.at(static_cast<std::size_t>(tone));
}

std::string class_attribute(std::string_view first, std::string_view second = {}) {
  const std::string both = fmt::format("{} {}", first, second);
  return both.size() == 1 ? "" : fmt::format(" class=\"{}\"", trim(both));
}

std::string anchor_of(const Heading& heading) { return join(words_of(heading.text), "-"); }

std::string row_html(const Row& row, const std::vector<bool>& numeric, bool is_header) {
  const bool fails = std::ranges::count(row, Tone::bad, &Cell::tone) > 0;
  std::string text = fails ? "<tr class=\"fails\">" : "<tr>";
  for (std::size_t column = 0; column < row.size(); ++column) {
    const Cell& cell = row[column];
    const bool is_name = column == 0 && !is_header;
    const std::string_view shape = column == 0                    ? ""
                                   : numeric[column]              ? "number"
                                   : cell.text.size() > long_text ? "long"
                                                                  : "";
    text +=
        fmt::format("<{0}{1}{2}{3}>{4}</{0}>", is_header || is_name ? "th" : "td",
                    is_header ? " scope=\"col\""
                    : is_name ? " scope=\"row\""
                              : "",
                    class_attribute(shape, class_of(cell.tone)),
                    cell.value ? fmt::format(" data-value=\"{:.9g}\"", *cell.value) : "", escaped(cell.text));
  }
  return text + "</tr>\n";
}

struct Html {
  std::string operator()(const Heading& heading) const {
    return fmt::format("<h{0}{1}>{2}</h{0}>\n", heading.level,
                       heading.level == 2 ? fmt::format(" id=\"{}\"", escaped(anchor_of(heading))) : "",
                       escaped(heading.text));
  }

  std::string operator()(const Paragraph& paragraph) const {
    return fmt::format("<p{}>{}</p>\n", class_attribute(class_of(paragraph.tone)), escaped(paragraph.text));
  }

  std::string operator()(const Code& code) const {
    std::string text = code.language == "sh" ? "<pre class=\"sh\"><code>" : "<pre tabindex=\"0\"><code>";
    for (const std::string_view line : lines_of(code.text)) text += escaped(line) + "\n";
    return text + "</code></pre>\n";
  }

  std::string operator()(const Picture& picture) const {
    return fmt::format("<figure>{}<figcaption>{}</figcaption></figure>\n", picture.svg,
                       escaped(picture.caption));
  }

  // One with no headings is a list of facts.
  std::string operator()(const Table& table) const {
    const bool has_header =
        std::ranges::any_of(table.header, [](const Cell& cell) { return !cell.text.empty(); });
    std::vector<bool> numeric;
    for (std::size_t column = 0; column < table.header.size(); ++column)
      numeric.push_back(has_header && table.is_numeric(column));
    std::string text = has_header ? "<div class=\"scroll\" tabindex=\"0\"><table>\n<thead>" +
                                        row_html(table.header, numeric, true) + "</thead>"
                                  : "<div class=\"facts\"><table>";
    text += "<tbody>\n";
    for (const Row& row : table.rows) text += row_html(row, numeric, false);
    return text + "</tbody></table></div>\n";
  }
};

}  // namespace

std::string to_html(const Document& document, std::string_view title) {
  std::string links;
  std::string body;
  bool among_pictures = false;
  for (const Block& block : document) {
    if (const auto* heading = std::get_if<Heading>(&block); heading != nullptr && heading->level == 2)
      links += fmt::format("<a href=\"#{}\">{}</a>\n", escaped(anchor_of(*heading)), escaped(heading->text));
    if (std::holds_alternative<Picture>(block) != among_pictures) {
      among_pictures = !among_pictures;
      body += among_pictures ? "<div class=\"figures\">\n" : "</div>\n";
    }
    body += std::visit(Html{}, block);
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0}</title>
<style>
{1}{2}</style>
</head>
<body>
<header><h1>{0}</h1>
<nav aria-label="Sections">
{3}</nav></header>
<main>
{4}{5}</main>
<footer>Made by initbench {6}.</footer>
<script>
{7}</script>
</body>
</html>
)",
                     escaped(title), embedded_text("lib/page/page.css"), embedded_text("lib/page/chart.css"),
                     links, body, among_pictures ? "</div>\n" : "", INITBENCH_VERSION,
                     embedded_text("lib/page/page.js"));
}

}  // namespace initbench
