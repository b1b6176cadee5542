// Java's class files, as chapter 4 of the specification of the virtual machine lays them out.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cairn::frontend {

enum class Access : uint8_t { own_class, own_package, wider };

struct ClassFile {
  /// The fields of an entry of the constant pool, resolved.
  struct Constant {
    enum class Kind : uint8_t { other, integer, string, type, field, method, call_site };

    Kind kind = Kind::other;
    int32_t number = 0;
    std::string owner;  ///< the class itself, for a type
    std::string name;
    std::string descriptor;
  };
  struct Variable {
    uint32_t start = 0;
    uint32_t end = 0;
    uint32_t slot = 0;
    std::string name;
  };
  struct Member {
    std::string name;
    std::string descriptor;
    bool is_static = false;
    Access access = Access::wider;
    bool catches = false;
    uint32_t constant = 0;  ///< a field's initial value in the pool, or 0
    std::string code;
    std::vector<std::pair<uint32_t, uint32_t>> lines;  ///< from which byte of the code on each line holds
    std::vector<Variable> variables;
  };

  std::string name;
  std::string parent;
  std::vector<std::string> interfaces;
  std::string source;
  std::vector<Constant> constants;
  std::vector<Member> fields;
  std::vector<Member> methods;
};

/// Throws InputError, with the offset of the byte, if the file is malformed.
ClassFile read_class_file(const std::string& path, std::string_view bytes);

/// The first letter of each parameter's type, and then that of the result.
std::string kinds_in(std::string_view descriptor);

}  // namespace cairn::frontend
