#include "machine/world.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "program/routines.hpp"

namespace cairn::machine {

using program::Choice;

namespace {

// The flags of `file_open`, as in cairn.h.
constexpr int64_t kReads = 1;
constexpr int64_t kWrites = 2;
constexpr int64_t kCreates = 4;
constexpr int64_t kTruncates = 8;
constexpr int64_t kAppends = 16;
constexpr int64_t kNameless = 32;
constexpr int64_t kExclusive = 64;

constexpr size_t kStandardStreams = 3;
constexpr size_t kMostText = size_t{1} << 24U;
constexpr size_t kMostOutput = size_t{1} << 20U;

}  // namespace

World::World(program::Rules rules)
    : rules_(rules), files_(kStandardStreams), descriptors_{{0, kReads}, {1, kWrites}, {2, kWrites}} {}

Surroundings World::surroundings() const {
  Surroundings found{files_[0].given, {}, arguments_, given_variables_, has_no_other_variables_};
  for (const File& file : std::span(files_).subspan(kStandardStreams)) {
    if (!file.is_new) found.files.try_emplace(file.name, file.given);
  }
  return found;
}

void World::add_fingerprint(std::vector<int64_t>& print) const {
  print.push_back(static_cast<int64_t>(progress_));
  for (const Descriptor& descriptor : descriptors_) {
    if (descriptor.file == kNone) continue;
    // That a call may have failed only lets a later one choose, and it can choose as it did before.
    print.insert(print.end(),
                 {&descriptor - descriptors_.data(), descriptor.file, descriptor.flags, descriptor.at_end ? 1 : 0,
                  descriptor.has_failed ? 1 : 0, std::ssize(descriptor.unread)});
    print.insert(print.end(), descriptor.unread.begin(), descriptor.unread.end());
  }
}

bool World::has_lasting_effect(std::string_view name, Arguments arguments) {
  if (!name.starts_with("file_")) return name.ends_with("variable");
  return name != "file_flags" && (name != "file_write" || (arguments[0] != 1 && arguments[0] != 2));
}

std::optional<int64_t> World::call(std::string_view name, Arguments arguments, const Choose& choose) {
  if (text_.size() > kMostText) return std::nullopt;
  if (name.starts_with("note_")) return recall(arguments);
  if (name.starts_with("text_")) return text_call(name.substr(5), arguments, choose);
  return file_call(name.substr(5), arguments, choose);
}

std::optional<int64_t> World::text_call(std::string_view name, Arguments arguments, const Choose& choose) {
  if (name == "push") {
    text_.push_back(static_cast<char>(arguments[0]));
    return 0;
  }
  if (name == "pop") return popped_ < text_.size() ? static_cast<uint8_t>(text_[popped_++]) : -1;
  if (name == "parsed") return parsed_.at(arguments[0]);
  popped_ = 0;
  if (name == "integer" || name == "real") return render(arguments, name == "real");
  if (name == "parse_real") return parse_real(arguments[0]);
  if (name == "variable") return look_up(arguments[0] != 0, choose);
  if (name == "next_variable") return add_variable(choose);
  if (name == "set_variable") {
    const size_t end = text_.find('\0');
    const auto value = end < text_.size() ? std::optional(text_.substr(end + 1)) : std::nullopt;
    const auto [entry, added] = variables_.try_emplace(text_.substr(0, end));
    if (std::exchange(entry->second, value) != value || added) ++progress_;
  } else if (name == "argument") {
    choose_text(choose);
    arguments_.push_back(text_);
  } else if (name == "error") {
    const char* words = strerrordesc_np(static_cast<int>(arguments[0]));
    text_ = words != nullptr ? words : "Unknown error " + std::to_string(arguments[0]);
  } else if (name == "clear") {
    text_.clear();
  } else {
    return std::nullopt;
  }
  return std::ssize(text_);
}

std::optional<int64_t> World::render(Arguments arguments, bool real) {
  constexpr std::string_view kFlags = "-+ #0";
  if (std::max(arguments[1], arguments[2]) > static_cast<int64_t>(kMostText)) return std::nullopt;
  const auto width = static_cast<int>(arguments[1]);
  const auto precision = static_cast<int>(arguments[2]);
  const auto letter = static_cast<char>(arguments[3]);
  if (std::string_view(real ? "aAeEfFgG" : "diouxX").find(letter) == std::string_view::npos) return std::nullopt;
  std::string format = "%";
  for (size_t flag = 0; flag < kFlags.size(); ++flag) {
    if ((arguments[0] >> flag & 1) != 0) format += kFlags[flag];
  }
  const auto print = [&](std::string_view length, auto value) {
    format.append("*.*").append(length).push_back(letter);
    text_.resize(std::snprintf(nullptr, 0, format.c_str(), width, precision, value));
    return std::snprintf(text_.data(), text_.size() + 1, format.c_str(), width, precision, value);
  };
  if (!real) return print("ll", static_cast<long long>(arguments[4]));
  const long double value = program::real_of(arguments[4], arguments[5], arguments[6]);
  return arguments[4] > 64 ? print("L", value) : print("", static_cast<double>(value));
}

int64_t World::parse_real(unsigned bits) {
  char* end = nullptr;
  errno = 0;
  const long double value = bits == 32   ? std::strtof(text_.c_str(), &end)
                            : bits == 64 ? std::strtod(text_.c_str(), &end)
                                         : std::strtold(text_.c_str(), &end);
  const bool out_of_range = errno == ERANGE;
  const auto [low, high] = program::parts_of_real(bits, value);
  parsed_ = {low, high, out_of_range ? 1 : 0};
  return end - text_.c_str();
}

void World::choose_text(const Choose& choose) {
  text_.clear();
  while (const int64_t character = choose(Choice::character, 0, UINT8_MAX)) text_ += static_cast<char>(character);
}

int64_t World::look_up(bool present, const Choose& choose) {
  const auto [entry, added] = variables_.try_emplace(text_);
  if (added && present && !has_no_other_variables_ && !text_.empty() && text_.find('=') == std::string::npos) {
    choose_text(choose);
    entry->second = text_;
  }
  if (added) given_variables_.insert(*entry);
  text_ = entry->second.value_or("");
  return entry->second ? std::ssize(text_) : -1;
}

int64_t World::add_variable(const Choose& choose) {
  choose_text(choose);
  has_no_other_variables_ = text_.empty();
  if (text_.empty()) return -1;
  size_t end = std::min(text_.find('='), text_.size());
  if (end == text_.size()) text_ += '=';
  for (; end == 0 || variables_.contains(text_.substr(0, end)); ++end) text_.insert(0, "_");
  given_variables_[text_.substr(0, end)] = variables_[text_.substr(0, end)] = text_.substr(end + 1);
  return std::ssize(text_);
}

int64_t World::recall(Arguments arguments) {
  const std::pair key(arguments[0], arguments[1]);
  if (arguments.size() > 2) notes_[key] = arguments[2];
  const auto found = notes_.find(key);
  return found == notes_.end() ? -1 : found->second;
}

uint32_t& World::named(const std::string& name) {
  const auto [entry, added] = names_.try_emplace(name, name.empty() ? kNone : count(files_));
  if (added && !name.empty()) files_.push_back({.name = name});
  return entry->second;
}

int64_t World::remove() {
  if (std::exchange(named(text_), kNone) == kNone) return -1;
  ++progress_;
  return 0;
}

int64_t World::rename() {
  const size_t end = text_.find('\0');
  const std::string to = text_.substr(end + 1);
  uint32_t& from = named(text_.substr(0, end));
  if (from == kNone || to.empty()) return -1;
  names_[to] = std::exchange(from, kNone);
  ++progress_;
  return 0;
}

std::optional<int64_t> World::file_call(std::string_view name, Arguments arguments, const Choose& choose) {
  if (name == "open") return open(arguments[0]);
  if (name == "remove") return remove();
  if (name == "exists") return named(text_) == kNone ? -1 : 0;
  if (name == "rename") return rename();
  const auto number = static_cast<uint64_t>(arguments[0]);
  if (number >= descriptors_.size() || descriptors_[number].file == kNone) return name == "flags" ? 0 : -1;
  Descriptor& descriptor = descriptors_[number];
  if (name == "read") return read(descriptor, choose);
  if (name == "flags") return descriptor.flags;
  if (name == "seek") return seek(descriptor, arguments[1], arguments[2], choose);
  if (name == "at_end") {
    // A read that is known to have met the end has met no error.
    if (descriptor.at_end && (descriptor.flags & kWrites) == 0) descriptor.may_have_failed = false;
    return descriptor.at_end ? 1 : 0;
  }
  if (name == "is_open_ended") return is_open_ended(descriptor) ? 1 : 0;
  if (name == "error") return descriptor.has_failed ? 1 : std::exchange(descriptor.may_have_failed, false) ? -1 : 0;
  if (name == "fail") {
    descriptor.has_failed = true;
  } else if (name == "write") {
    if (descriptor.position > kMostText) return std::nullopt;
    write(descriptor, choose);
  } else if (name == "unread") {
    descriptor.unread += static_cast<char>(arguments[1]);
    descriptor.at_end = false;
  } else if (name == "transcribe") {
    transcribe(descriptor, arguments[1]);
  } else if (name == "clear") {
    descriptor.at_end = false;
    if (arguments[1] != 0) descriptor.has_failed = descriptor.may_have_failed = false;
  } else if (name == "close") {
    descriptor = {};
  } else {
    return std::nullopt;
  }
  return 0;
}

int64_t World::open(int64_t flags) {
  uint32_t file = count(files_);
  if ((flags & kNameless) != 0) {
    files_.push_back({.complete = true, .is_new = true});
  } else {
    const auto [entry, added] = names_.try_emplace(text_, file);
    const bool exists = !added && entry->second != kNone;
    if (text_.empty() || (exists ? (flags & kExclusive) != 0 : !added && (flags & kCreates) == 0)) return -1;
    if (!exists) {
      entry->second = file;
      const bool is_new = !added || (flags & kExclusive) != 0;
      files_.push_back({.name = text_, .complete = is_new, .is_new = is_new});
      ++progress_;
    }
    file = entry->second;
  }
  if ((flags & kTruncates) != 0) {
    if (files_[file].was_examined && !files_[file].bytes.empty()) ++progress_;
    files_[file].bytes.clear();
    files_[file].complete = true;
  }
  const auto vacant = std::ranges::find(descriptors_, kNone, &Descriptor::file) - descriptors_.begin();
  if (vacant == std::ssize(descriptors_)) descriptors_.emplace_back();
  descriptors_[vacant] = {file, flags};
  return vacant;
}

void World::examine(File& file) {
  if (!std::exchange(file.was_examined, true) && &file != files_.data()) ++progress_;
}

bool World::extend(File& file, const Choose& choose) {
  if (file.complete) return false;
  const int64_t byte = choose(Choice::byte, -1, UINT8_MAX);
  if (byte < 0) {
    file.complete = rules_ == program::Rules::c || &file != files_.data();
    return false;
  }
  file.bytes += static_cast<char>(byte);
  file.given += static_cast<char>(byte);
  return true;
}

int64_t World::read(Descriptor& descriptor, const Choose& choose) {
  if ((descriptor.flags & kReads) == 0) {
    descriptor.has_failed = true;
    return -1;
  }
  if (!descriptor.unread.empty()) {
    const auto byte = static_cast<uint8_t>(descriptor.unread.back());
    descriptor.unread.pop_back();
    return byte;
  }
  File& file = files_[descriptor.file];
  examine(file);
  // A real stream may hold back what was written, or lose it. No run can stand for all of that, so there is a choice,
  // if only in name.
  if (std::exchange(file.was_written, false) && !file.name.empty()) choose(Choice::variant, 0, INT32_MAX);
  while (descriptor.position >= file.bytes.size()) {
    descriptor.at_end = !extend(file, choose);
    descriptor.may_have_failed = descriptor.may_have_failed || descriptor.at_end;
    if (descriptor.at_end) return -1;
  }
  if (rules_ == program::Rules::c || descriptor.file != 0) ++progress_;
  return static_cast<uint8_t>(file.bytes[descriptor.position++]);
}

void World::write(Descriptor& descriptor, const Choose& choose) {
  if (text_.empty()) return;
  File& file = files_[descriptor.file];
  descriptor.may_have_failed = file.was_written = true;
  if (descriptor.file < kStandardStreams) {
    if (descriptor.file > 0 && file.bytes.size() < kMostOutput) file.bytes += text_;
    return;
  }
  if (file.was_examined) ++progress_;
  while (extend(file, choose)) continue;
  if ((descriptor.flags & kAppends) != 0) descriptor.position = file.bytes.size();
  file.bytes.resize(std::max(file.bytes.size(), descriptor.position + text_.size()));
  file.bytes.replace(descriptor.position, text_.size(), text_);
  descriptor.position += text_.size();
}

int64_t World::seek(Descriptor& descriptor, int64_t offset, int64_t whence, const Choose& choose) {
  if (descriptor.file == 1 || descriptor.file == 2 || whence < SEEK_SET || whence > SEEK_END) return -1;
  File& file = files_[descriptor.file];
  examine(file);
  while (whence == SEEK_END && extend(file, choose)) continue;
  file.complete = file.complete || whence == SEEK_END;
  const uint64_t here = descriptor.position - descriptor.unread.size();
  const uint64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? here : file.bytes.size();
  const auto position = static_cast<int64_t>(base + offset);
  if (position < 0) return -1;
  if (static_cast<uint64_t>(position) != here) {
    descriptor.unread.clear();
    descriptor.position = position;
    ++progress_;
  }
  return position;
}

bool World::is_open_ended(const Descriptor& descriptor) const {
  const File& file = files_[descriptor.file];
  const auto is_blank = [](std::string_view text) { return text.find_first_not_of(" \t\n") == std::string_view::npos; };
  return (descriptor.flags & kReads) != 0 && !file.complete && descriptor.position <= file.bytes.size() &&
         is_blank(descriptor.unread) && is_blank(std::string_view(file.bytes).substr(descriptor.position));
}

void World::transcribe(Descriptor& descriptor, size_t unread) {
  File& file = files_[descriptor.file];
  file.bytes += text_;
  file.given += text_;
  descriptor.unread.clear();
  descriptor.position = file.bytes.size() - unread;
  if (rules_ == program::Rules::c || descriptor.file != 0) ++progress_;
}

}  // namespace cairn::machine
