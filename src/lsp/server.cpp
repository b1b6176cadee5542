#include "lsp/server.hpp"

#include "formats/definition_file.hpp"
#include "lsp/workspace.hpp"

namespace cairn::lsp {

namespace {

enum class ErrorCode : int16_t {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  not_initialised = -32002,
};

struct Refusal {
  ErrorCode code;
  std::string message;
};

class Server {
 public:
  Server(int input, int output, viper::Settings settings, const Limits& limits)
      : settings_(std::move(settings)), transport_(input, output, limits.cancelled), workspace_(transport_, limits) {}

  int run() {
    while (!exited_) {
      const std::optional<std::string> text = transport_.receive();
      if (!text) break;
      handle(*text);
    }
    return shut_down_ ? 0 : 1;
  }

 private:
  void handle(const std::string& text) {
    const auto is_shallow = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
      return depth < static_cast<int>(kMaxNesting);
    };
    const Json message = Json::parse(text, is_shallow, false);
    if (!message.is_object())
      return refuse(nullptr, {message.is_discarded() ? ErrorCode::parse_error : ErrorCode::invalid_request,
                              "a message must be a JSON object"});
    if (!message.contains("method")) return;
    const auto fail = [&](const Refusal& refusal) {
      if (message.contains("id")) refuse(message["id"], refusal);
    };
    try {
      const auto method = message["method"].get<std::string>();
      static const Json nothing;
      const Json& params = message.contains("params") ? message["params"] : nothing;
      if (!message.contains("id")) return take_notice(method, params);
      transport_.send({{"id", message["id"]}, {"result", answer(method, params)}});
    } catch (const Refusal& refusal) {
      fail(refusal);
    } catch (const Json::exception& error) {
      fail({ErrorCode::invalid_params, error.what()});
    } catch (const std::exception& error) {
      fail({ErrorCode::internal_error, error.what()});
    }
  }

  void refuse(const Json& id, const Refusal& refusal) {
    transport_.send({{"id", id}, {"error", {{"code", refusal.code}, {"message", refusal.message}}}});
  }

  static std::string uri_in(const Json& params) { return params.at("textDocument").at("uri").get<std::string>(); }

  Json answer(const std::string& method, const Json& params) {
    if (shut_down_) throw Refusal{ErrorCode::invalid_request, "the server is shut down"};
    if (method == "initialize") {
      constexpr int kWholeTexts = 1;
      initialised_ = true;
      const Json synchronisation{{"openClose", true}, {"change", kWholeTexts}, {"save", true}};
      return {{"capabilities",
               {{"textDocumentSync", synchronisation}, {"hoverProvider", true}, {"definitionProvider", true}}},
              {"serverInfo", {{"name", "cairn"}, {"version", CAIRN_VERSION}}}};
    }
    if (!initialised_) throw Refusal{ErrorCode::not_initialised, "'initialize' must come first"};
    if (method == "textDocument/hover") return workspace_.hover(uri_in(params), params.at("position"));
    if (method == "textDocument/definition") return workspace_.definition(uri_in(params), params.at("position"));
    if (method != "shutdown") throw Refusal{ErrorCode::method_not_found, "there is no method '" + method + "'"};
    shut_down_ = true;
    return nullptr;
  }

  void take_notice(const std::string& method, const Json& params) {
    exited_ = method == "exit";
    if (!initialised_ || shut_down_) return;
    if (method == "textDocument/didOpen") {
      open(params.at("textDocument"));
    } else if (method == "textDocument/didChange" && !params.at("contentChanges").empty()) {
      workspace_.change(uri_in(params), params["contentChanges"].back().at("text").get<std::string>(),
                        params["textDocument"].value("version", Json()));
    } else if (method == "textDocument/didSave") {
      workspace_.check_others(uri_in(params));
    } else if (method == "textDocument/didClose") {
      workspace_.close(uri_in(params));
    }
  }

  /// Editors take `.sl` for S-Lang and `.sil` for Swift's intermediate language, so the name counts before their word.
  void open(const Json& document) {
    const auto uri = document.at("uri").get<std::string>();
    std::string kind = extension_of(path_of_uri(uri));
    if (kind != "vpr" && kind != "sil" && kind != "sl") kind = document.value("languageId", "");
    if (kind != "vpr" && kind != "sil" && kind != "viper" && kind != "sl") return;
    auto text = document.at("text").get<std::string>();
    workspace_.open(uri, kind == "sl" ? sl_language() : viper_language(settings_), std::move(text),
                    document.value("version", Json()));
  }

  viper::Settings settings_;
  Transport transport_;
  Workspace workspace_;
  bool initialised_ = false;
  bool shut_down_ = false;
  bool exited_ = false;
};

}  // namespace

int serve(int input, int output, const viper::Settings& settings, const Limits& limits) {
  return Server(input, output, settings, limits).run();
}

}  // namespace cairn::lsp
