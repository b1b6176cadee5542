// A part of a web page. Any string that goes into it is text; only the patterns of markup() are markup.
#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::report {

class Html {
 public:
  /// Stands where a graph's picture will go. No text can hold it.
  static constexpr char kPictureMark = '\x01';

  Html() = default;
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}
  Html(std::integral auto number) : markup_(std::to_string(number)) {}

  /// Each `{}` of the pattern takes one part. In an attribute, it must stand in double quotes.
  static Html from_pattern(std::string_view pattern, std::initializer_list<Html> parts);
  /// The picture of a graph in Graphviz's language.
  static Html picture(std::string graph);

  Html& operator+=(const Html& other);

  bool empty() const { return markup_.empty(); }
  const std::string& source() const { return markup_; }
  const std::vector<std::string>& graphs() const { return graphs_; }

 private:
  std::string markup_;
  std::vector<std::string> graphs_;
};

/// The pattern is a literal, so that no text of a user's can become one.
template <size_t N, class... Parts>
Html markup(const char (&pattern)[N], const Parts&... parts) {
  return Html::from_pattern(pattern, {Html(parts)...});
}

/// A formula, which may be broken between its atoms.
Html formula_text(std::string_view text);

/// Lines as a terminal shows them.
Html plain_text(std::string_view text);

/// A remark that a view is not complete, or on how to read it.
inline Html aside(const Html& remark) { return markup("<p class=aside>{}</p>", remark); }

}  // namespace cairn::report
