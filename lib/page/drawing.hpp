// A chart, as a tree of SVG elements. Across, places are shares of the width, and down they are pixels, so
// the chart fits any screen while its text keeps its size. Colours and fonts come from the classes in
// chart.css.
#pragma once

#include <pugixml.hpp>

#include "page/axis.hpp"
#include "report/document.hpp"

namespace initbench {

struct Spot {
  double across;
  double down;
};

enum class Anchor : std::uint8_t { start, middle, end };

class Drawing {
 public:
  // The name is what a screen reader says.
  explicit Drawing(std::string_view name);

  pugi::xml_node line(Spot from, Spot to, std::string_view style);
  pugi::xml_node box(Spot corner, Spot opposite, std::string_view style);
  pugi::xml_node dot(Spot centre, double radius, std::string_view style);
  // `shift` is in pixels across.
  pugi::xml_node text(Spot baseline, std::string_view words, std::string_view style = {},
                      Anchor anchor = Anchor::start, double shift = 0);
  // Words that follow each other on a line, each in its style.
  void runs_of_text(Spot baseline, std::span<const std::pair<std::string, std::string>> words_and_styles);
  // Shown while the pointer is on it.
  static void explain(pugi::xml_node mark, std::string_view words);

  Picture finish(double height, std::string caption);

 private:
  pugi::xml_node add(const char* element, std::string_view style);

  pugi::xml_document document_;
  pugi::xml_node root_;
};

// A part of a drawing with two axes.
class Panel {
 public:
  static constexpr double left = 0.15;
  static constexpr double right = 0.95;

  // Draws the grid and the ticks at the side.
  Panel(Drawing& drawing, double top, double height, Axis across, Axis up);

  Spot at(double across, double up) const;
  double top() const { return top_; }
  double bottom() const { return top_ + height_; }
  // Under the panel.
  void label_across();
  void draw_limit(double up, std::string_view words);

 private:
  Drawing* drawing_;
  double top_;
  double height_;
  Axis across_;
  Axis up_;
};

// Cut to what fits a phone.
std::string shortened(std::string_view text, std::size_t letters = 44);
// The style of the nth of several series.
std::string series_style(std::size_t index);

// A file that needs no page round it.
std::string standalone_svg(const Picture& picture);

}  // namespace initbench
