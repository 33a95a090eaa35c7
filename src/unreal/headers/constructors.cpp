// The defaults that a constructor gives, where it stands in the header.
#include <algorithm>

#include "unreal/headers/declarations.hpp"

namespace waybill::unreal {
namespace {

constexpr std::size_t longest_path = 64;

/// Takes `Member.Part[0] = value` and `List.SetNum(2)`.
bool read_assignment(Tokens tokens, Record& record) {
  if (tokens.size() > 3 && tokens[0] == "this") tokens = tokens.subspan(3);
  Assignment made{{take_name(tokens)}};
  while (!tokens.empty() && made.path.size() <= longest_path && (tokens[0] == "." || tokens[0] == "[")) {
    made.path.push_back(take(tokens, ".") ? take_name(tokens) : parse_expression(take_group(tokens)).text);
  }
  made.resizes = made.path.size() > 1 && made.path.back() == "SetNum";
  if (made.resizes) made.path.pop_back();
  if (made.path[0].empty() || (!made.resizes && !take(tokens, "="))) return false;
  made.value = parse_expression(tokens);
  const bool assigns_more = std::find(tokens.begin(), tokens.end(), "=") != tokens.end();
  if (!assigns_more) record.assignments.push_back(std::move(made));
  return !assigns_more;
}

/// Any member that other code mentions may be changed by it.
void forget_members_in(Tokens tokens, Record& record) {
  record.has_unseen_constructor = true;
  for (const Token& token : tokens) {
    if (token.kind == Token::Kind::word) record.assignments.push_back({{std::string(token.text)}});
  }
}

}  // namespace

void take_constructor(Tokens& tokens, Record& record) {
  take(tokens, "noexcept");
  if (take(tokens, "=")) return;
  for (bool more = take(tokens, ":"); more; more = take(tokens, ",")) {
    std::string member = take_name(tokens);
    if (tokens.empty() || tokens[0].extent == 0) break;
    if (member == record.name) record.has_unseen_constructor = true;
    record.assignments.push_back({{std::move(member)}, parse_arguments(take_group(tokens))});
  }
  if (tokens.empty() || tokens[0] != "{") {
    record.has_unseen_constructor = true;
    return;
  }
  for (Tokens body = take_group(tokens); !body.empty();) {
    const Tokens statement = take_until(body, ";");
    if (!statement.empty() && !read_assignment(statement, record)) forget_members_in(statement, record);
  }
}

}  // namespace waybill::unreal
