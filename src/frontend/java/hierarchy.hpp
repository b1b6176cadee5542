// Java's types: which is a subtype of which, and which body a call runs for an object of a given class.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "frontend/java/class_file.hpp"
#include "support/budget.hpp"

namespace cairn::frontend {

using Classes = std::map<std::string, ClassFile>;

inline constexpr std::string_view kJavaObject = "java/lang/Object";
inline constexpr std::string_view kJavaRecord = "java/lang/Record";
inline constexpr std::string_view kJavaString = "java/lang/String";

/// A class of the library that wraps one primitive value.
struct BoxClass {
  std::string_view name;
  char kind;
  std::string_view getter;
};

/// Null for any other class.
const BoxClass* box_class(std::string_view name);

/// The class or array type of an array's elements. Nothing if they are primitive.
std::optional<std::string> element_class(std::string_view array);

const ClassFile::Member* find_member(const std::vector<ClassFile::Member>& members, const ClassFile::Constant& wanted);

/// Types are named as in the constant pool: `a/b/C`, `[I`, `[La/b/C;`.
class Hierarchy {
 public:
  struct Body {
    const ClassFile* owner = nullptr;
    const ClassFile::Member* method = nullptr;  ///< null if the program has none
  };

  Hierarchy(const Classes& classes, Budget& budget) : classes_(classes), budget_(budget) {}

  const Classes& classes() const { return classes_; }
  /// The class and its ancestors, as far as they are the program's.
  std::vector<const ClassFile*> lineage(const std::string& type) const;
  /// Those, and then all their interfaces that are the program's.
  std::vector<const ClassFile*> supertypes(const std::string& type) const;
  /// Nothing if that depends on how the library's own types are related.
  std::optional<bool> is_subtype(const std::string& type, const std::string& other) const;

  /// The method that the reference names, in its class or an ancestor.
  Body declared(const ClassFile::Constant& method) const;
  /// The method that a virtual call runs on an object of the class (JVM specification, 5.4.6).
  Body selected(const std::string& type, const ClassFile::Constant& method) const;
  /// Whether a subclass of the method's class has one of the same name and type.
  bool is_overridden(const ClassFile::Constant& method) const;

 private:
  const Classes& classes_;
  Budget& budget_;
};

}  // namespace cairn::frontend
