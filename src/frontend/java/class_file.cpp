#include "frontend/java/class_file.hpp"

#include <algorithm>

#include "support/diagnostic.hpp"

namespace cairn::frontend {

namespace {

constexpr size_t kMaxCodeBytes = 65535;
/// A short file can mention a long name many times.
constexpr size_t kMaxNameBytes = size_t{64} << 20U;

/// Drops the type that `descriptor` begins with, and tells whether there is one.
bool take_type(std::string_view& descriptor) {
  const size_t start = descriptor.find_first_not_of('[');
  if (start == std::string_view::npos) return false;
  const size_t last = descriptor[start] == 'L' ? descriptor.find(';', start) : start;
  if (last == std::string_view::npos || std::string_view("BCDFIJLSZ").find(descriptor[start]) == std::string_view::npos)
    return false;
  descriptor.remove_prefix(last + 1);
  return true;
}

bool is_descriptor(std::string_view descriptor, bool of_method) {
  if (of_method) {
    if (!descriptor.starts_with('(')) return false;
    for (descriptor.remove_prefix(1); !descriptor.starts_with(')');) {
      if (!take_type(descriptor)) return false;
    }
    descriptor.remove_prefix(1);
    if (descriptor == "V") return true;
  }
  return take_type(descriptor) && descriptor.empty();
}

class ClassReader {
 public:
  ClassReader(const std::string& path, std::string_view bytes) : path_(path), bytes_(bytes) {}

  ClassFile run() {
    if (number(4) != 0xCAFEBABE) fail("it does not begin as a class file does");
    take(4);
    read_pool();
    take(2);
    file_.name = type_name(number(2));
    if (const uint32_t parent = number(2); parent != 0) file_.parent = type_name(parent);
    for (uint32_t left = number(2); left > 0; --left) file_.interfaces.push_back(type_name(number(2)));
    for (auto* members : {&file_.fields, &file_.methods}) {
      for (uint32_t left = number(2); left > 0; --left) members->push_back(member(members == &file_.methods));
    }
    ClassFile::Member none;
    attributes(none, false);
    return std::move(file_);
  }

 private:
  enum Tag : uint8_t {
    utf8 = 1,
    integer = 3,
    wide_integer = 5,
    wide_real = 6,
    type = 7,
    string = 8,
    field = 9,
    interface_method = 11,
    name_and_type = 12,
    call_site = 18
  };
  struct Entry {
    uint32_t tag = 0;
    uint32_t first = 0;
    uint32_t second = 0;
    std::string_view text;
  };

  [[noreturn]] void fail(const std::string& problem) const {
    throw InputError(kSyntaxError, "this class file is damaged at byte " + std::to_string(next_) + ": " + problem,
                     path_);
  }
  std::string_view take(size_t size) {
    if (size > bytes_.size() - next_) fail("it is cut short");
    next_ += size;
    return bytes_.substr(next_ - size, size);
  }
  uint32_t number(size_t size) {
    uint32_t value = 0;
    for (const char byte : take(size)) value = value << 8U | static_cast<uint8_t>(byte);
    return value;
  }
  const Entry& entry(uint32_t index, Tag tag) const {
    if (index >= pool_.size() || pool_[index].tag != tag) fail("a constant is missing, or of the wrong kind");
    return pool_[index];
  }
  std::string text(uint32_t index) {
    const std::string_view name = entry(index, utf8).text;
    name_bytes_ += sizeof(std::string) + name.size();
    if (name_bytes_ > kMaxNameBytes)
      throw InputError(kSyntaxError, "the names that this class mentions pass the limit of 64 MiB", path_);
    return std::string(name);
  }
  std::string type_name(uint32_t index) {
    constexpr size_t kMostDimensions = 255;
    std::string name = text(entry(index, type).first);
    if (name.starts_with('[') && (!is_descriptor(name, false) || name.find_first_not_of('[') > kMostDimensions))
      fail("the type of an array is malformed");
    return name;
  }
  std::string descriptor(uint32_t index, bool of_method) {
    std::string result = text(index);
    if (!is_descriptor(result, of_method)) fail("the type of a member is malformed");
    return result;
  }

  void read_pool() {
    // The bytes that follow each tag; 0 for one that does not exist.
    constexpr std::string_view kSizes = "020448822444400324422";
    pool_.resize(number(2));
    for (size_t index = 1; index < pool_.size(); ++index) {
      Entry& item = pool_[index];
      item.tag = number(1);
      const int size = item.tag < kSizes.size() ? kSizes[item.tag] - '0' : 0;
      if (size == 0) fail("a constant is of no known kind");
      item.first = number(2);
      item.second = number(size - 2);
      if (item.tag == utf8) item.text = take(item.first);
      if (item.tag == wide_integer || item.tag == wide_real) ++index;
    }
    using Kind = ClassFile::Constant::Kind;
    for (const Entry& item : pool_) {
      ClassFile::Constant& constant = file_.constants.emplace_back();
      if (item.tag == integer) constant = {Kind::integer, static_cast<int32_t>(item.first << 16U | item.second)};
      if (item.tag == string) constant = {Kind::string};
      if (item.tag == type) constant = {Kind::type, 0, type_name(&item - pool_.data())};
      if (item.tag >= field && item.tag <= interface_method) {
        const Entry& signature = entry(item.second, name_and_type);
        constant = {item.tag == field ? Kind::field : Kind::method, 0, type_name(item.first), text(signature.first),
                    descriptor(signature.second, item.tag != field)};
      }
      if (item.tag == call_site) {
        const Entry& signature = entry(item.second, name_and_type);
        constant = {Kind::call_site, 0, "", text(signature.first), descriptor(signature.second, true)};
      }
    }
  }

  ClassFile::Member member(bool is_method) {
    constexpr uint32_t kPublicOrProtected = 5;
    constexpr uint32_t kPrivate = 2;
    constexpr uint32_t kStatic = 8;
    const uint32_t flags = number(2);
    ClassFile::Member result;
    result.is_static = (flags & kStatic) != 0;
    if ((flags & kPublicOrProtected) == 0)
      result.access = (flags & kPrivate) != 0 ? Access::own_class : Access::own_package;
    result.name = text(number(2));
    result.descriptor = descriptor(number(2), is_method);
    attributes(result, false);
    std::ranges::sort(result.lines);
    return result;
  }

  void attributes(ClassFile::Member& owner, bool of_code) {
    for (uint32_t left = number(2); left > 0; --left) {
      const std::string name = text(number(2));
      const size_t size = number(4);
      const size_t end = next_ + size;
      if (name == "Code" && !of_code) {
        take(2);  // the depth of the stack
        take(2);  // the number of local variables
        owner.code = take(number(4));
        if (owner.code.size() > kMaxCodeBytes) fail("a method is longer than Java allows");
        owner.catches = !take(8 * size_t{number(2)}).empty();
        attributes(owner, true);
      }
      if (name == "SourceFile") file_.source = text(number(2));
      if (name == "ConstantValue") owner.constant = number(2);
      for (uint32_t rows = name == "LineNumberTable" ? number(2) : 0; rows > 0; --rows) {
        const uint32_t start = number(2);
        owner.lines.emplace_back(start, number(2));
      }
      for (uint32_t rows = name == "LocalVariableTable" ? number(2) : 0; rows > 0; --rows) {
        ClassFile::Variable& variable = owner.variables.emplace_back();
        variable.start = number(2);
        variable.end = variable.start + number(2);
        variable.name = text(number(2));
        take(2);
        variable.slot = number(2);
      }
      if (next_ > end || owner.constant >= std::max<size_t>(pool_.size(), 1)) fail("an attribute does not fit");
      take(end - next_);
    }
  }

  const std::string& path_;
  std::string_view bytes_;
  size_t next_ = 0;
  size_t name_bytes_ = 0;
  std::vector<Entry> pool_;
  ClassFile file_;
};

}  // namespace

ClassFile read_class_file(const std::string& path, std::string_view bytes) { return ClassReader(path, bytes).run(); }

std::string kinds_in(std::string_view descriptor) {
  std::string kinds;
  for (size_t i = 0; i < descriptor.size(); ++i) {
    if (descriptor[i] == '(' || descriptor[i] == ')') continue;
    kinds += descriptor[i] == '[' ? 'L' : descriptor[i];
    i = std::min(descriptor.find_first_not_of('[', i), descriptor.size() - 1);
    if (descriptor[i] == 'L') i = std::min(descriptor.find(';', i), descriptor.size() - 1);
  }
  return kinds;
}

}  // namespace cairn::frontend
