#include "cc/driver/database.hpp"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <filesystem>

#include "cc/driver/command_line.hpp"
#include "cc/driver/file_system.hpp"
#include "support/source.hpp"

namespace cairn::cc {

namespace {

namespace fs = std::filesystem;
namespace json = llvm::json;

/// A shell splits words at tabs and at the ends of lines too, and Clang's reader at spaces only.
std::string with_spaces_between_words(llvm::StringRef command) {
  std::string result;
  char quote = 0;
  for (size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (c == '\\' && quote != '\'' && i + 1 < command.size()) {
      if (command[++i] != '\n') result += command.substr(i - 1, 2);
      continue;
    }
    if (quote == 0 ? c == '"' || c == '\'' : c == quote) quote = quote == 0 ? c : '\0';
    result += quote == 0 && llvm::isSpace(c) ? ' ' : c;
  }
  return llvm::StringRef(result).trim(' ').str();
}

/// LLVM's parser recurses without a limit.
void require_shallow(const Source& source) {
  const std::string_view text = source.text();
  unsigned depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      quoted = !quoted;
    } else if (!quoted && (text[i] == ']' || text[i] == '}')) {
      depth -= depth > 0 ? 1 : 0;
    } else if (!quoted && (text[i] == '[' || text[i] == '{') && ++depth > kMaxNesting) {
      source.fail(text.substr(i, 1), kSyntaxError,
                  fmt::format("this is nested deeper than the limit of {}", kMaxNesting));
    }
  }
}

json::Value parse_json(const Source& source) {
  require_shallow(source);
  llvm::Expected<json::Value> parsed = json::parse(source.text());
  if (parsed) return std::move(*parsed);
  // The error reads `[LINE:COLUMN, byte=OFFSET]: MESSAGE`.
  const std::string error = toString(parsed.takeError());
  const auto [place, message] = llvm::StringRef(error).split("]: ");
  size_t offset = 0;
  place.split('=').second.getAsInteger(10, offset);
  offset = std::min(offset - std::min<size_t>(offset, 1), source.text().size());
  source.fail(source.text().substr(offset, 0), kSyntaxError, "this is no valid JSON: " + message.str());
}

/// The format asks for an absolute one. Another is taken from the database's folder, if the file is to be found there.
std::string absolute_directory(const fs::path& directory, const fs::path& file, const Source& source) {
  const fs::path beside = fs::absolute(source.name()).parent_path() / directory;
  std::error_code missing;
  const bool is_here = !fs::exists(beside / file, missing) && fs::exists(directory / file, missing);
  return is_here ? fs::absolute(directory.empty() ? "." : directory) : beside;
}

/// Clang reads the file as YAML, which lets damage pass and gives no position, and it refuses the members that newer
/// tools add. So it gets JSON that is known to be whole, with the members that it knows.
std::string plain_database(const Source& source) {
  const auto refuse = [&](const std::string& problem) {
    return InputError(kSyntaxError, "this is no compilation database: " + problem, source.name());
  };
  const json::Value parsed = parse_json(source);
  if (parsed.getAsArray() == nullptr) throw refuse("expected a list of entries");
  json::Array entries;
  for (const json::Value& item : *parsed.getAsArray()) {
    const auto text = [&](const char* key) {
      const auto value = item.getAsObject() == nullptr ? std::nullopt : item.getAsObject()->getString(key);
      if (!value || value->contains('\0'))
        throw refuse(fmt::format("entry {} lacks a text as '{}'", entries.size() + 1, key));
      return value->str();
    };
    json::Object entry{{"file", text("file")},
                       {"directory", absolute_directory(text("directory"), text("file"), source)}};
    if (const json::Array* arguments = item.getAsObject()->getArray("arguments")) {
      entry["arguments"] = json::Array(*arguments);
    } else {
      entry["command"] = with_spaces_between_words(text("command"));
    }
    if (item.getAsObject()->getString("output")) entry["output"] = text("output");
    entries.push_back(std::move(entry));
  }
  return llvm::formatv("{0}", json::Value(std::move(entries)));
}

json::Object described(const clang::tooling::CompileCommand& entry, FilesRead& read) {
  const fs::path directory = entry.Directory;
  const Unit unit{directory / entry.Filename, entry.CommandLine, directory};
  json::Object result{{"file", unit.file}, {"directory", unit.directory}, {"command", unit.command}};
  std::string output = entry.Output;
  std::string language = unit.file.ends_with(".c") ? "C" : "other";
  std::vector<std::string> flags = unit.command;
  try {
    const CommandLine command(unit, *file_system_of(unit, read));
    // CMake's member `output` is relative to the top of the build, and not to `directory`.
    if (!command.output().empty()) output = command.output();
    language = command.language();
    flags = command.clang_flags();
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it comes again if the file is compiled
  }
  result["output"] = output.empty() ? "" : (directory / output).string();
  result["language"] = language;
  result["flags"] = llvm::join(flags, "\n");
  return result;
}

}  // namespace

std::string list_database(const std::string& path, FilesRead& read) {
  const Source source = Source::read(path);
  read.push_back(path);
  std::string problem;
  const std::string text = plain_database(source);
  const auto database = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      text, problem, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!database) throw InputError(kSyntaxError, "this is no compilation database: " + problem, path);
  json::Array entries;
  for (const clang::tooling::CompileCommand& entry : database->getAllCompileCommands()) {
    if (entry.CommandLine.empty() || entry.CommandLine[0].empty())
      throw InputError(kSyntaxError, "the entry for '" + entry.Filename + "' has an empty command", path);
    // Bear also lists the second process of Clang, which repeats the first.
    if (!llvm::is_contained(entry.CommandLine, "-cc1")) entries.push_back(described(entry, read));
  }
  return llvm::formatv("{0}", json::Value(std::move(entries)));
}

}  // namespace cairn::cc
