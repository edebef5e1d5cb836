#include "page/drawing.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <sstream>

#include "io/embedded.hpp"
#include "io/text.hpp"

namespace initbench {
namespace {

constexpr std::size_t series_colours = 6;
constexpr int file_width = 640;
constexpr int file_margin = 12;
constexpr std::size_t caption_letters = 96;
constexpr int caption_line = 16;

void set(pugi::xml_node node, const char* name, const std::string& value) {
  node.append_attribute(name) = value.c_str();
}
void set_across(pugi::xml_node node, const char* name, double share) {
  set(node, name, fmt::format("{:.4g}%", std::round(1e4 * share) / 100));
}
void set_pixels(pugi::xml_node node, const char* name, double pixels) {
  set(node, name, fmt::format("{:g}", std::round(10 * pixels) / 10));
}

std::string text_of(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(text, "", pugi::format_raw | pugi::format_no_declaration);
  return text.str();
}

}  // namespace

Drawing::Drawing(std::string_view name) : root_(document_.append_child("svg")) {
  set(root_, "xmlns", "http://www.w3.org/2000/svg");
  set(root_, "class", "chart");
  set(root_, "role", "img");
  set(root_, "aria-label", printable(name));
  set(root_, "width", "100%");
}

pugi::xml_node Drawing::add(const char* element, std::string_view style) {
  const pugi::xml_node node = root_.append_child(element);
  if (!style.empty()) set(node, "class", std::string(style));
  return node;
}

pugi::xml_node Drawing::line(Spot from, Spot to, std::string_view style) {
  const pugi::xml_node node = add("line", style);
  set_across(node, "x1", from.across);
  set_pixels(node, "y1", from.down);
  set_across(node, "x2", to.across);
  set_pixels(node, "y2", to.down);
  return node;
}

pugi::xml_node Drawing::box(Spot corner, Spot opposite, std::string_view style) {
  const pugi::xml_node node = add("rect", style);
  set_across(node, "x", std::min(corner.across, opposite.across));
  set_pixels(node, "y", std::min(corner.down, opposite.down));
  set_across(node, "width", std::abs(corner.across - opposite.across));
  set_pixels(node, "height", std::abs(corner.down - opposite.down));
  return node;
}

pugi::xml_node Drawing::dot(Spot centre, double radius, std::string_view style) {
  const pugi::xml_node node = add("circle", style);
  set_across(node, "cx", centre.across);
  set_pixels(node, "cy", centre.down);
  set_pixels(node, "r", radius);
  return node;
}

pugi::xml_node Drawing::text(Spot baseline, std::string_view words, std::string_view style, Anchor anchor,
                             double shift) {
  constexpr std::array anchors{"start", "middle", "end"};
  const pugi::xml_node node = add("text", style);
  set_across(node, "x", baseline.across);
  set_pixels(node, "y", baseline.down);
  if (shift != 0) set_pixels(node, "dx", shift);
  if (anchor != Anchor::start) set(node, "text-anchor", anchors.at(static_cast<std::size_t>(anchor)));
  if (!words.empty()) node.text() = printable(words).c_str();
  return node;
}

void Drawing::runs_of_text(Spot baseline,
                           std::span<const std::pair<std::string, std::string>> words_and_styles) {
  pugi::xml_node line = text(baseline, "");
  for (const auto& [words, style] : words_and_styles) {
    const pugi::xml_node run = line.append_child("tspan");
    if (!style.empty()) set(run, "class", style);
    run.text() = printable(words).c_str();
  }
}

void Drawing::explain(pugi::xml_node mark, std::string_view words) {
  std::vector<std::string> lines;
  for (const std::string_view line : lines_of(words)) lines.push_back(printable(line));
  mark.append_child("title").text() = join(lines, "\n").c_str();
}

Picture Drawing::finish(double height, std::string caption) {
  set_pixels(root_, "height", height);
  return {text_of(document_), std::move(caption)};
}

Panel::Panel(Drawing& drawing, double top, double height, Axis across, Axis up)
    : drawing_(&drawing), top_(top), height_(height), across_(std::move(across)), up_(std::move(up)) {
  for (const auto& [value, label] : up_.ticks()) {
    const double down = at(0, value).down;
    drawing.line({left, down}, {right, down}, "grid");
    drawing.text({left, down + 4}, label, "tick", Anchor::end, -5);
  }
  for (const Axis::Tick& tick : across_.ticks())
    drawing.line({at(tick.value, 0).across, top_}, {at(tick.value, 0).across, bottom()}, "grid");
}

Spot Panel::at(double across, double up) const {
  return {std::lerp(left, right, across_.share_of(across)), bottom() - height_ * up_.share_of(up)};
}

void Panel::label_across() {
  for (const auto& [value, label] : across_.ticks()) {
    const double across = at(value, 0).across;
    drawing_->text({across, bottom() + 16}, label, "tick",
                   across > right - 0.02 ? Anchor::end : Anchor::middle, across > right - 0.02 ? 12 : 0);
  }
}

void Panel::draw_limit(double up, std::string_view words) {
  const double down = at(0, up).down;
  drawing_->line({left, down}, {right, down}, "limit");
  if (!words.empty()) drawing_->text({right, down - 4}, words, "bad", Anchor::end);
}

std::string shortened(std::string_view text, std::size_t letters) {
  std::string whole = printable(text);
  if (display_width(whole) <= letters) return whole;
  // A cut inside a character would leave invalid text.
  while (continues_character(whole[letters - 1])) --letters;
  return whole.substr(0, letters - 1) + "…";
}

std::string series_style(std::size_t index) { return fmt::format("s{}", index % series_colours); }

std::string standalone_svg(const Picture& picture) {
  pugi::xml_document chart;
  chart.load_string(picture.svg.c_str());
  pugi::xml_node inner = chart.child("svg");
  const std::string name = inner.attribute("aria-label").value();
  int down = 2 * file_margin + inner.attribute("height").as_int();

  pugi::xml_document file;
  pugi::xml_node root = file.append_child("svg");
  for (const char* moved : {"xmlns", "class", "role", "aria-label"}) {
    set(root, moved, inner.attribute(moved).value());
    inner.remove_attribute(moved);
  }
  root.append_child("title").text() = name.c_str();
  root.append_child("style").text() = std::string(embedded_text("lib/page/chart.css")).c_str();
  const pugi::xml_node paper = root.append_child("rect");
  for (const auto& [attribute, value] : {std::pair{"class", "paper"}, {"width", "100%"}, {"height", "100%"}})
    set(paper, attribute, value);
  inner.attribute("width") = file_width - 2 * file_margin;
  for (const char* edge : {"x", "y"}) set_pixels(inner, edge, file_margin);
  root.append_copy(inner);
  for (const std::string& words : wrapped(printable(picture.caption), caption_letters)) {
    const pugi::xml_node line = root.append_child("text");
    set(line, "class", "tick");
    set_pixels(line, "x", file_margin);
    set_pixels(line, "y", down += caption_line);
    line.text() = words.c_str();
  }
  set_pixels(root, "width", file_width);
  set_pixels(root, "height", down + file_margin);
  set(root, "viewBox", fmt::format("0 0 {} {}", file_width, down + file_margin));
  return text_of(file) + "\n";
}

}  // namespace initbench
