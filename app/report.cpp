#include <fstream>
#include <sstream>

#include "app/console.hpp"
#include "app/files.hpp"
#include "app/options.hpp"
#include "io/output.hpp"
#include "page/chart_file.hpp"
#include "page/review.hpp"
#include "report/doc_tables.hpp"

namespace initbench {
namespace {

// As bytes, so that all but the tables is written back exactly.
std::string read_document(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || !std::filesystem::is_regular_file(path))
    reject("{}: cannot open it; --update takes a Markdown file", path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

Exit update_documents(const Arguments& arguments, const Result& result) {
  std::vector<std::pair<std::string, std::string>> stale;
  for (const std::string& path : arguments.all("--update")) {
    const std::string before = read_document(path);
    if (std::string after = update_tables(before, path, result.runs); after != before)
      stale.emplace_back(path, std::move(after));
  }
  const bool check = arguments.has("--check");
  for (const auto& [path, text] : stale) {
    if (!check) write_file(path, text);
    tell(path + (check ? ": a table is stale; run this again without --check" : ": updated"));
  }
  return check && !stale.empty() ? Exit::limit_broken : Exit::done;
}

std::string file_text(const Arguments& arguments, std::span<const Chapter> chapters, const Result& result,
                      const Output& output) {
  const std::string extension = lower(std::filesystem::path(arguments.one("-o")).extension().string());
  if (extension == ".md") return render(output, Format::markdown);
  if (extension == ".csv") return render(output, Format::csv);
  if (extension == ".html") return review_page(chapters, metrics_of(arguments));
  if (extension == ".svg") return chart_file(result, lower(arguments.one("--chart")));
  reject("{}: its ending does not say what to write; use .md, .csv, .html or .svg", arguments.one("-o"));
}

Exit do_report(const Arguments& arguments) {
  const Format format = format_of(arguments);
  if (arguments.has("--check") && !arguments.has("--update"))
    reject("--check: say which document to check, with --update DOC.md");
  if (arguments.has("--chart") && !lower(arguments.one("-o")).ends_with(".svg"))
    reject("--chart: it goes with -o FILE.svg");
  std::vector<std::string> inputs = arguments.all("RESULT");
  for (const std::string& document : arguments.all("--update")) inputs.push_back(document);
  check_output_option(arguments, "-o", inputs);

  const std::vector<Chapter> chapters =
      chapters_of(read_results(arguments.all("RESULT")), arguments.all("RESULT"));
  std::vector<Result> apart;
  for (const Chapter& chapter : chapters.size() > 1 ? std::span(chapters) : std::span<const Chapter>())
    apart.push_back(chapter.result);
  const Result together = joined(std::move(apart));
  const Result& result = chapters.size() > 1 ? together : chapters.front().result;
  Output output = result_output(result, metrics_of(arguments));
  output.document = [&] { return chapters_document(chapters, metrics_of(arguments)); };
  if (arguments.has("--timeline")) {
    output.sheet = [&] { return timeline_sheet(result.runs); };
    output.document = [&] { return Document{timeline_sheet(result.runs)}; };
  }
  if (arguments.has("-o")) write_file(arguments.one("-o"), file_text(arguments, chapters, result, output));
  if (arguments.has("--format") || !(arguments.has("-o") || arguments.has("--update"))) print(output, format);
  return update_documents(arguments, result);
}

}  // namespace

Command report_command() {
  return {
      "report",
      "Turn results into tables, charts or one page for a review",
      {{"RESULT", "", "Result files.", true, true},
       {"-o", "FILE", "Write FILE.md, FILE.csv, FILE.html or FILE.svg."},
       {.name = "--chart",
        .value_name = "NAME",
        .help = fmt::format("For FILE.svg: {}.", join(chart_names())),
        .choices = chart_names()},
       {"--timeline", "", "List each run's timeline instead of its totals."},
       {"--update", "FILE",
        "Rewrite the tables between <!-- initbench:table --> and <!-- initbench:end --> in a Markdown file.",
        true},
       {"--check", "", "With --update: change nothing, and exit 1 if a table is stale."},
       metrics_option(),
       format_option()},
      {"initbench report results/article/simulated.json -o report.html",
       "initbench report results/article/simulated.json --timeline -o timeline.csv"},
      do_report};
}

}  // namespace initbench
