// What Clang's preprocessor needs to read a file as the program's own compiler did.
#pragma once

#include <string_view>

namespace clang {
class CompilerInvocation;
class Preprocessor;
}  // namespace clang

namespace cairn::cc {

/// Lets Clang read the text if it is the output of `gcc -E`, in which the C library's headers have chosen
/// GCC's own types and attributes. A text that includes headers itself is left alone.
void accept_gcc_output(std::string_view text, clang::CompilerInvocation& invocation);

/// Hides `__OPTIMIZE__` from the headers of the C library that answer it by replacing standard functions with checked
/// or inlined ones of the same meaning. Those have no models.
void keep_standard_functions(clang::Preprocessor& preprocessor);

}  // namespace cairn::cc
