#include "report/page/html.hpp"

#include "report/terminal_text.hpp"
#include "support/text.hpp"

namespace cairn::report {

Html::Html(std::string_view text) {
  for (const char c : printable(text)) {
    switch (c) {
      case '&': markup_ += "&amp;"; break;
      case '<': markup_ += "&lt;"; break;
      case '>': markup_ += "&gt;"; break;
      case '"': markup_ += "&quot;"; break;
      default: markup_ += c;
    }
  }
}

Html Html::from_pattern(std::string_view pattern, std::initializer_list<Html> parts) {
  Html result;
  for (const Html& part : parts) {
    const size_t slot = pattern.find("{}");
    result.markup_ += pattern.substr(0, slot);
    result += part;
    pattern = pattern.substr(slot == std::string_view::npos ? pattern.size() : slot + 2);
  }
  result.markup_ += pattern;
  return result;
}

Html Html::picture(std::string graph) {
  Html result;
  result.markup_ = kPictureMark;
  result.graphs_.push_back(std::move(graph));
  return result;
}

Html& Html::operator+=(const Html& other) {
  markup_ += other.markup_;
  graphs_.insert(graphs_.end(), other.graphs_.begin(), other.graphs_.end());
  return *this;
}

Html plain_text(std::string_view text) {
  constexpr size_t kLongestText = 20'000;
  return text.empty() ? Html() : markup("<pre class=plain>{}</pre>", shortened(text, kLongestText));
}

Html formula_text(std::string_view text) {
  constexpr size_t kLongestFormula = 2000;
  return markup("<code class=formula>{}</code>", shortened(text, kLongestFormula));
}

}  // namespace cairn::report
