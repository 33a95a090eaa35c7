// Finds the macros among a header's tokens, and reads the declaration after each. All other code is passed over.
#include <algorithm>
#include <array>
#include <tuple>

#include "text/encoding.hpp"
#include "text/names.hpp"
#include "text/text.hpp"
#include "text/utf8.hpp"
#include "unreal/headers/declarations.hpp"

namespace waybill::unreal {
namespace {

constexpr std::size_t most_warnings = 1000;
constexpr int deepest_type = 16;

bool starts_with_word(Tokens tokens) { return !tokens.empty() && tokens[0].kind == Token::Kind::word; }

bool starts_with_call(Tokens tokens, std::string_view name) {
  return tokens.size() > 1 && tokens[0] == name && tokens[1] == "(";
}

bool starts_with_record(Tokens tokens) {
  return starts_with_call(tokens, "USTRUCT") || starts_with_call(tokens, "UCLASS");
}

void read_specifiers(Tokens tokens, Specifiers& specifiers, bool is_meta = false) {
  while (!tokens.empty()) {
    Tokens one = take_until(tokens, ",");
    std::string name = take_name(one);
    std::ranges::transform(name, name.begin(), to_lower);
    take(one, "=");
    if (name == "meta" && !is_meta && !one.empty()) {
      read_specifiers(take_group(one), specifiers, true);
    } else {
      specifiers[name] = parse_expression(one).text;
    }
  }
}

/// Removes what may stand around a type's name and says nothing of its JSON.
void skip_qualifiers(Tokens& tokens) {
  constexpr std::array<std::string_view, 7> qualifiers{"const",  "mutable", "volatile", "class",
                                                       "struct", "enum",    "final"};
  while (starts_with_word(tokens)) {
    const std::string_view word = tokens[0].text;
    const bool is_attribute =
        word == "alignas" || word == "UPARAM" || word.find("DEPRECATED") != std::string_view::npos;
    if (is_attribute && starts_with_call(tokens, word)) {
      take_group(tokens);
    } else if (std::ranges::count(qualifiers, word) == 0 &&
               !(word.ends_with("_API") && starts_with_word(tokens.subspan(1)))) {
      return;
    }
    take_group(tokens);
  }
}

/// Gives C++'s own integers their names in Unreal.
std::string take_type_name(Tokens& tokens) {
  const bool is_unsigned = take(tokens, "unsigned");
  const bool has_sign = is_unsigned || take(tokens, "signed");
  int bits = has_sign && take(tokens, "char") ? 8 : 0;
  if (take(tokens, "short")) bits = 16;
  while (take(tokens, "long")) bits = 64;
  if ((take(tokens, "int") || has_sign) && bits == 0) bits = 32;
  if (bits != 0) return concat(is_unsigned ? "uint" : "int", bits);
  std::string name = take_name(tokens);
  if (name.starts_with("std::")) name.erase(0, 5);
  if (name.ends_with("_t") && (name.starts_with("int") || name.starts_with("uint"))) name.resize(name.size() - 2);
  return name;
}

std::optional<TypeName> take_type(Tokens& tokens, int depth = 0) {
  skip_qualifiers(tokens);
  TypeName type{take_type_name(tokens)};
  if (type.name.empty() || depth > deepest_type) return std::nullopt;
  if (take(tokens, "<")) {
    do {
      std::optional<TypeName> argument = take_type(tokens, depth + 1);
      if (!argument) return std::nullopt;
      type.arguments.push_back(std::move(*argument));
    } while (take(tokens, ","));
    if (!take(tokens, ">")) return std::nullopt;
  }
  take(tokens, "const");
  type.is_pointer = take(tokens, "*");
  take(tokens, "const");
  return type;
}

/// Reads what follows a property's type. False if some of it is not understood.
bool read_declarator(Tokens tokens, Property& property) {
  property.name = take_name(tokens);
  if (!tokens.empty() && tokens[0] == "[") property.length = parse_expression(take_group(tokens));
  property.is_bit_field = take(tokens, ":");
  if (property.is_bit_field && !tokens.empty()) take_group(tokens);
  if (take(tokens, "=") || (!tokens.empty() && tokens[0] == "{")) {
    property.initialiser = parse_expression(std::exchange(tokens, {}));
  }
  return tokens.empty() && !property.name.empty() && is_utf8(property.name);
}

bool are_default_parameters(Tokens parameters) {
  const Tokens first = take_until(parameters, ",");
  const auto has = [&](std::string_view text) { return std::find(first.begin(), first.end(), text) != first.end(); };
  return first.empty() || (first.size() == 1 && has("void")) || has("=") || has("FObjectInitializer");
}

class Scanner {
 public:
  Scanner(std::string_view file, Declarations& found) : file_(file), found_(&found) {}

  void scan(Tokens tokens) {
    while (!tokens.empty()) {
      if (starts_with_record(tokens)) {
        read_record(tokens);
      } else if (!read_other_macro(tokens)) {
        if (starts_with_call(tokens, "UPROPERTY")) {
          warn(tokens[0].line, "this UPROPERTY is in no USTRUCT or UCLASS that could be read, so it is left out");
        }
        tokens = tokens.subspan(1);
      }
    }
  }

 private:
  void warn(std::size_t line, std::string reason) { found_->warnings.add(file_, line, std::move(reason)); }

  /// Removes a macro, its brackets, and the semicolon that some put after them.
  Declaration take_macro(Tokens& tokens) {
    Declaration declaration{.file = file_, .line = tokens[0].line, .description = comment_text(tokens[0].comment)};
    take_group(tokens);
    read_specifiers(take_group(tokens), declaration.specifiers);
    take(tokens, ";");
    if (declaration.description.empty() && !tokens.empty()) declaration.description = comment_text(tokens[0].comment);
    if (const std::string_view tip = declaration.value_of("tooltip"); !tip.empty() && is_utf8(tip)) {
      declaration.description = tip;
    }
    return declaration;
  }

  bool read_other_macro(Tokens& tokens) {
    const std::string_view name = tokens[0].text;
    if (!starts_with_call(tokens, name)) return false;
    if (name == "UENUM") return read_enumeration(tokens), true;
    if (!name.starts_with("DECLARE_") || name.find("DELEGATE") == std::string_view::npos) return false;
    take_group(tokens);
    Tokens arguments = take_group(tokens);
    if (name.find("RetVal") != std::string_view::npos) take_until(arguments, ",");
    found_->delegates.insert(take_name(arguments));
    return true;
  }

  void read_enumeration(Tokens& tokens) {
    Enumeration made{take_macro(tokens)};
    if (take(tokens, "namespace")) {
      made.name = take_name(tokens);
      take(tokens, "{");
    }
    const bool is_enum = !tokens.empty() && tokens[0] == "enum";
    skip_qualifiers(tokens);
    if (std::string name = is_enum ? take_name(tokens) : ""; made.name.empty()) made.name = std::move(name);
    if (take(tokens, ":")) made.underlying_type = take_type_name(tokens);
    if (!is_enum || made.name.empty() || !is_utf8(made.name) || tokens.empty() || tokens[0] != "{" ||
        tokens[0].extent == 0) {
      warn(made.line, "no whole enum follows this UENUM, so it is left out");
      return;
    }
    read_enumerators(take_group(tokens), made);
    found_->enumerations.push_back(std::move(made));
  }

  void read_enumerators(Tokens tokens, Enumeration& made) {
    const Enumerators earlier = [&](std::string_view name) -> std::optional<std::int64_t> {
      const Result<std::int64_t> value = made.values.get<std::int64_t>(without_scope(name));
      return value ? std::optional(*value) : std::nullopt;
    };
    Value next = 0;
    while (!tokens.empty()) {
      Tokens one = take_until(tokens, ",");
      if (one.empty()) continue;
      const std::size_t line = one[0].line;
      const std::string name = take_name(one);
      while (one.size() > 1 && starts_with_word(one) && one[1] == "(") take_group(one), take_group(one);
      if (take(one, "=")) next = number_of(parse_expression(take_until(one, "UMETA")), earlier);
      if (name.empty() || !is_utf8(name)) {
        warn(line, concat("an enumerator of ", made.name, " could not be read, so it is left out"));
        next = {};
        continue;
      }
      const Result<std::int64_t> number = next.get<std::int64_t>();
      made.values[name] = next.is_integer() ? next : Value();
      next = number && *number != INT64_MAX ? Value(*number + 1) : Value();
    }
  }

  void read_record(Tokens& tokens) {
    const std::string_view macro = tokens[0].text;
    Record made{take_macro(tokens)};
    made.is_object = macro == "UCLASS";
    skip_qualifiers(tokens);
    // Any word before the name is a macro.
    while (starts_with_word(tokens) && !starts_with_record(tokens)) {
      made.name = take_name(tokens);
      skip_qualifiers(tokens);
    }
    if (take(tokens, ":")) {
      while (take(tokens, "public") || take(tokens, "protected") || take(tokens, "private") ||
             take(tokens, "virtual")) {
      }
      made.base = take_name(tokens);
      while (!tokens.empty() && tokens[0] != "{" && tokens[0] != ";" && !starts_with_record(tokens)) take_group(tokens);
    }
    if (made.name.empty() || !is_utf8(made.name) || tokens.empty() || tokens[0] != "{") {
      warn(made.line, concat("no class follows this ", macro, ", so it is left out"));
      return;
    }
    if (tokens[0].extent == 0) warn(made.line, concat(made.name, " has no closing brace, so it may lack properties"));
    const Token* end = tokens[0].extent != 0 ? &tokens[tokens[0].extent] : tokens.data() + tokens.size();
    Tokens body(tokens.data() + 1, end);
    read_body(body, made);
    tokens = Tokens(body.data(), tokens.data() + tokens.size());
    found_->records.push_back(std::move(made));
  }

  /// Stops early at another record, which only a missing brace would put there.
  void read_body(Tokens& tokens, Record& record) {
    while (!tokens.empty() && !starts_with_record(tokens)) {
      if (starts_with_call(tokens, "UPROPERTY")) {
        read_property(tokens, record);
      } else if (starts_with_call(tokens, record.name)) {
        take_group(tokens);
        const Tokens parameters = take_group(tokens);
        if (are_default_parameters(parameters)) take_constructor(parameters, tokens, record);
      } else if (take(tokens, "GENERATED_UCLASS_BODY") || take(tokens, "PostInitProperties")) {
        record.has_unseen_constructor = true;
      } else if (take(tokens, "~") || take(tokens, "=") || take(tokens, ":")) {
        // What follows may be spelt like a constructor, unless this ends `public:`.
        const Token& before = *(tokens.data() - 2);
        if (*(tokens.data() - 1) != ":" || before == ")") take(tokens, record.name);
      } else if (!read_other_macro(tokens)) {
        report_hidden_properties(take_group(tokens));
      }
    }
  }

  void report_hidden_properties(Tokens tokens) {
    for (const Token& token : tokens) {
      if (token == "UPROPERTY") warn(token.line, "this UPROPERTY is inside other brackets, so it is left out");
    }
  }

  void read_property(Tokens& tokens, Record& record) {
    Property made{take_macro(tokens)};
    const Tokens start = tokens;
    while (!tokens.empty() && tokens[0] != ";" && tokens[0] != "UPROPERTY" && !starts_with_record(tokens)) {
      take_group(tokens);
    }
    Tokens declaration = start.first(start.size() - tokens.size());
    if (!declaration.empty()) made.line = declaration[0].line;
    if (made.description.empty() && !tokens.empty()) made.description = comment_text(tokens[0].trailing_comment);
    std::optional<TypeName> type = take_type(declaration);
    if (!type || !read_declarator(declaration, made) || !take(tokens, ";")) {
      warn(made.line, concat(made.name.empty() ? "a property of " : "", record.name, made.name.empty() ? "" : "::",
                             made.name, " is left out, since its declaration could not be read"));
      return;
    }
    made.type = std::move(*type);
    record.properties.push_back(std::move(made));
  }

  std::string_view file_;
  Declarations* found_;
};

}  // namespace

void Warnings::add(std::string_view file, std::size_t line, std::string reason) {
  if (++count_ <= most_warnings)
    kept_.emplace_back(ErrorCode::schema, std::move(reason), Place{std::string(file), line});
}

std::vector<Error> Warnings::take() {
  const auto place_of = [](const Error& one) { return std::tie(one.place().source, one.place().line, one.reason()); };
  std::ranges::sort(kept_, {}, place_of);
  if (count_ > most_warnings) kept_.emplace_back(ErrorCode::schema, concat("and ", count_ - most_warnings, " more"));
  return std::move(kept_);
}

void scan_header(std::string_view bytes, std::string file, Declarations& declarations) {
  const std::string& name = declarations.files.emplace_back(std::move(file));
  std::string storage;
  const Result<std::string_view> text = as_utf8(bytes, storage);
  if (!text) {
    declarations.warnings.add(name, text.error().line(), concat(text.error().reason(), ", so the file is left out"));
    return;
  }
  constexpr std::array<std::string_view, 4> macros{"USTRUCT", "UCLASS", "UENUM", "DELEGATE"};
  if (std::ranges::none_of(macros,
                           [&](std::string_view macro) { return text->find(macro) != std::string_view::npos; })) {
    return;
  }
  const TokenizedHeader header = tokenize(*text);
  for (const std::size_t line : header.lines_passed_over) {
    declarations.warnings.add(name, line, "this UPROPERTY is left out, since only the first branch of an #if is read");
  }
  Scanner(name, declarations).scan(header.tokens);
}

}  // namespace waybill::unreal
