#include "harness/editor.hpp"

#include <fmt/core.h>

namespace cairn::harness {

namespace {

Arguments server_arguments(Arguments options) {
  options.insert(options.begin(), "lsp");
  return options;
}

}  // namespace

std::string Editor::Check::faults() const {
  std::string text;
  for (const Json& fault : publications.back()) {
    text += fmt::format("{}{}: {}", text.empty() ? "" : " ", fault["range"]["start"]["line"].get<int>() + 1,
                        fault["code"].get<std::string>());
  }
  return text;
}

Editor::Editor(Arguments options) : server_(server_arguments(std::move(options))) {
  request("initialize", {{"capabilities", Json::object()}});
  notify("initialized", Json::object());
}

void Editor::send(const std::string& body) const {
  server_.send(fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body));
}

Editor::Json Editor::receive() const {
  const std::string header = server_.receive();
  server_.receive();
  return Json::parse(server_.receive(std::stoul(header.substr(header.find(':') + 1))));
}

void Editor::notify(const std::string& method, const Json& params) const {
  send(Json{{"jsonrpc", "2.0"}, {"method", method}, {"params", params}}.dump());
}

Editor::Json Editor::request(const std::string& method, const Json& params) {
  send(Json{{"jsonrpc", "2.0"}, {"id", ++requests_}, {"method", method}, {"params", params}}.dump());
  while (true) {
    if (Json message = receive(); message.value("id", Json()) == requests_) return message;
  }
}

Editor::Json Editor::ask(const std::string& method, const std::string& uri, int line, int character) {
  return request("textDocument/" + method,
                 {{"textDocument", {{"uri", uri}}}, {"position", {{"line", line}, {"character", character}}}})
      .at("result");
}

void Editor::type(const std::string& uri, const std::string& text) {
  const int version = ++versions_[uri];
  if (version == 1) {
    notify("textDocument/didOpen",
           {{"textDocument", {{"uri", uri}, {"languageId", ""}, {"version", version}, {"text", text}}}});
  } else {
    notify("textDocument/didChange", {{"textDocument", {{"uri", uri}, {"version", version}}},
                                      {"contentChanges", Json::array({{{"text", text}}})}});
  }
}

Editor::Check Editor::wait(const std::string& uri) const {
  for (Check check;;) {
    const Json message = receive();
    const Json& params = message.at("params");
    if (params["uri"] != uri || params.value("version", 0) != versions_.at(uri)) continue;
    if (message["method"] == "$/cairn/checked") return {check.publications, params["verdict"], params["checked"]};
    check.publications.push_back(params["diagnostics"]);
  }
}

}  // namespace cairn::harness
