#include "io/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "io/error.hpp"
#include "io/input.hpp"
#include "io/text.hpp"

namespace initbench {
namespace {

constexpr std::size_t max_nesting = 32;
constexpr std::size_t max_members = 1000;

// The library's own builder keeps the last of two equal keys, and has no limit on depth.
class StrictBuilder : public nlohmann::json_sax<Json> {
 public:
  explicit StrictBuilder(Json& root) : slot_(&root) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    Json& object = *open_.back();
    if (object.size() == max_members) reject("an object has more than the limit of {} keys", max_members);
    const auto [member, added] = object.emplace(name, nullptr);
    if (!added) reject("{}: repeated key; keep one", printable(name));
    slot_ = &member.value();
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view what = error.what();
    reject("not valid JSON: {}", printable(what.substr(what.find(' ') + 1, 300)));
  }

 private:
  bool add(Json value) {
    if (!open_.empty() && open_.back()->is_array()) slot_ = &open_.back()->emplace_back();
    *slot_ = std::move(value);
    return true;
  }

  bool open(Json container) {
    if (open_.size() == max_nesting) reject("it is nested deeper than the limit of {} levels", max_nesting);
    add(std::move(container));
    open_.push_back(slot_);
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  Json* slot_;
  std::vector<Json*> open_;
};

bool is_flat(const Json& json) {
  const bool few_members = !json.is_object() || json.size() <= 3;
  return few_members && std::all_of(json.begin(), json.end(), [](const Json& item) {
           return item.is_primitive() || (item.is_array() && (item.empty() || item.front().is_number()));
         });
}

void append(std::string& text, const Json& json, int depth) {
  const auto compact = [](const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  if (json.is_primitive() || is_flat(json)) {
    text += compact(json);
    return;
  }
  const auto new_line = [&](int level) {
    text.append("\n").append(2 * static_cast<std::size_t>(level), ' ');
  };
  text += json.is_object() ? '{' : '[';
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (item != json.begin()) text += ',';
    new_line(depth + 1);
    if (json.is_object()) text.append(compact(item.key())).append(": ");
    append(text, item.value(), depth + 1);
  }
  new_line(depth);
  text += json.is_object() ? '}' : ']';
}

const Json& expect(const Json& json, bool holds, std::string_view wanted) {
  if (!holds) reject("expected {}, not {}", wanted, quote(to_text(json)));
  return json;
}

}  // namespace

Json parse_json(std::string_view text) {
  Json root;
  StrictBuilder builder(root);
  Json::sax_parse(text, &builder, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  return root;
}

Json read_json_file(const std::string& path, std::size_t most_bytes) {
  Input input(path);
  // What does not even begin as JSON need not be read to its end.
  const std::string_view opening = input.peek(1);
  const bool may_be_json = trim(opening).empty() || trim(opening).find_first_of("{/") == 0;
  const std::string_view text = may_be_json ? input.rest(most_bytes) : opening;
  return within(input.name(), [&] { return parse_json(text); });
}

std::string to_text(const Json& json, int depth) {
  std::string text;
  append(text, json, depth);
  return text;
}

Json json_number(double value) {
  const bool whole = std::abs(value) <= 0x1p53 && value == std::floor(value);
  return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

const Json& as_object(const Json& json) { return expect(json, json.is_object(), "an object in braces"); }
const Json& as_array(const Json& json) { return expect(json, json.is_array(), "a list in brackets"); }
double as_number(const Json& json) { return expect(json, json.is_number(), "a number").get<double>(); }
std::size_t as_count(const Json& json) {
  if (!json.is_number_unsigned()) reject("expected a whole number, not {}", quote(to_text(json)));
  return json.get<std::size_t>();
}

std::string as_text(const Json& json) { return expect(json, json.is_string(), "text").get<std::string>(); }

std::string text_member(const Json& object, const std::string& name) {
  return object.contains(name) ? within(name, [&] { return as_text(object[name]); }) : "";
}

std::optional<double> number_member(const Json& object, const std::string& name) {
  if (!object.contains(name)) return std::nullopt;
  return within(name, [&] { return as_number(object[name]); });
}

bool flag_member(const Json& object, const std::string& name) {
  return object.contains(name) && within(name, [&] {
           return expect(object[name], object[name].is_boolean(), "true or false") == true;
         });
}

const Json& list_member(const Json& object, const std::string& name) {
  static const Json empty = Json::array();
  if (!object.contains(name)) return empty;
  within(name, [&] { as_array(object[name]); });
  return object[name];
}

Json with_plain_names(const Json& object) {
  Json plain = Json::object();
  for (const auto& member : as_object(object).items()) {
    if (!plain.emplace(lower(trim(member.key())), Json(member.value())).second)
      reject("{}: it is given twice; keep one", printable(member.key()));
  }
  return plain;
}

void check_members(const Json& object, std::string_view allowed) {
  const std::vector<std::string> names = split(allowed, ' ');
  for (const auto& member : as_object(object).items()) {
    if (std::find(names.begin(), names.end(), member.key()) == names.end()) {
      reject("{}: unknown key; {}", printable(member.key()), suggest(member.key(), names));
    }
  }
}

const Json& required_member(const Json& object, const std::string& name) {
  const auto member = as_object(object).find(name);
  if (member == object.end()) reject("the key {} is missing", name);
  return *member;
}

}  // namespace initbench
