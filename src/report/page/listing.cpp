#include "report/page/listing.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <map>

#include "support/text.hpp"

namespace cairn::report {

namespace {

constexpr size_t kLongestSourceLine = 400;

using MarksByLine = std::map<uint32_t, std::vector<const LineMark*>>;

/// Empty if it cannot be read again.
std::string text_of_file(const std::string& file, const Source* known) {
  if (known != nullptr && known->name() == file) return std::string(known->text());
  if (std::error_code missing; file == "-" || !std::filesystem::is_regular_file(file, missing)) return "";
  try {
    return std::string(Source::read(file).text());
  } catch (const InputError&) {
    return "";
  }
}

Html line_view(const std::string& file, uint32_t number, std::string_view text, const MarksByLine& marks) {
  constexpr std::array<const char*, 6> kClasses = {"passed", "unreached", "good", "note", "open", "fault"};
  const Html content =
      markup("<span class=number>{}</span><code>{}</code>", number, shortened(text, kLongestSourceLine));
  if (!marks.contains(number)) return markup("<div class=line>{}</div>\n", content);
  auto strongest = LineMark::Kind::passed;
  Html messages;
  for (const LineMark* mark : marks.at(number)) {
    strongest = std::max(strongest, mark->kind);
    if (!mark->message.empty())
      messages +=
          markup(R"(<div class="remark {}">{}</div>)", kClasses[static_cast<size_t>(mark->kind)], mark->message);
  }
  return markup("<div class=\"line {}\" data-place=\"{}\">{}</div>{}\n", kClasses[static_cast<size_t>(strongest)],
                place_key(file, number), content, messages);
}

Html file_view(const std::string& file, const MarksByLine& marks, uint32_t context, const Source* known) {
  const std::string text = text_of_file(file, known);
  Html lines;
  uint32_t number = 1;
  uint32_t last_shown = 0;
  for (std::string_view rest = text; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    const auto near = marks.lower_bound(number - std::min(number, context));
    if (near == marks.end()) break;
    if (near->first > uint64_t{number} + context) continue;
    if (last_shown != 0 && last_shown + 1 < number) lines += markup("<div class=gap>⋮</div>");
    last_shown = number;
    lines += line_view(file, number, line, marks);
  }
  for (auto beyond = marks.lower_bound(number); beyond != marks.end(); ++beyond)
    lines += line_view(file, beyond->first, "(the source cannot be read)", marks);
  return markup("<div class=file><div class=name>{}</div>{}</div>", file, lines);
}

}  // namespace

std::string place_key(const std::string& file, uint32_t line) { return fmt::format("{}:{}", file, line); }

Html listing(const std::vector<LineMark>& marks, uint32_t context, const Source* known) {
  std::map<std::string, MarksByLine> files;
  for (const LineMark& mark : marks) {
    if (mark.line > 0) files[mark.file][mark.line].push_back(&mark);
  }
  Html views;
  for (const auto& [file, lines] : files) views += file_view(file, lines, context, known);
  return markup("<div class=source>{}</div>", views);
}

}  // namespace cairn::report
