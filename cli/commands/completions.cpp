// Completion scripts for bash and zsh.
#include <algorithm>

#include "commands/commands.hpp"
#include "grammar.hpp"
#include "output/console.hpp"
#include "text/text.hpp"

namespace waybill::cli {
namespace {

using Words = std::vector<std::string_view>;

std::string joined(const Words& words) {
  std::string text;
  for (const std::string_view word : words) text += concat(text.empty() ? "" : " ", word);
  return text;
}

/// Each scheme with its `:` or `://`.
std::string schemes() {
  Words starts;
  for (const Entry& entry : address_forms()) {
    for (const std::string_view form : split(entry.term)) {
      starts.push_back({form.begin(), std::ranges::find_if(form, is_upper)});
    }
  }
  return joined(starts);
}

std::string address_keys() {
  Words keys;
  for (const Entry& entry : address_options()) keys.push_back({entry.term.data(), entry.term.find('=') + 1});
  return joined(keys);
}

/// The words that may follow `first`, or that may come first if it is empty.
std::string command_words(std::string_view first) {
  Words words;
  for (const Command& command : commands()) {
    const Words name = split(command.name);
    if (first.empty() && std::ranges::find(words, name[0]) == words.end()) words.push_back(name[0]);
    if (name.size() > 1 && name[0] == first) words.push_back(name[1]);
  }
  return joined(words);
}

std::string bash_case(const Command& command) {
  Words names;
  std::string values;
  for (const Option& option : command.options) {
    names.push_back(option.name);
    if (option.value.empty()) continue;
    std::string offer = concat("words='", joined(option.choices), "'");
    if (option.value == "FILE") offer = "files=1";
    if (option.value == "KEY=VALUE") offer = concat("words='", address_keys(), "'");
    values += concat("        ", option.letter, option.letter.empty() ? "" : "|", option.name, ") ", offer, " ;;\n");
  }
  std::string operand = command.operands.find("FILE") != std::string_view::npos ? "files=1" : ":";
  if (command.operands == "ADDRESS [FILE...]") operand = "[[ $before == *:* ]] && files=1 || words=$schemes";
  if (command.operands.ends_with("ADDRESS")) operand = "words=$schemes";
  if (command.operands == "SHELL") operand = "words='bash zsh'";
  if (command.name == "help") operand = concat("words='", command_words(""), "'");
  return concat("    '", command.name, " '*)\n      case $previous in\n", values,
                "        *) if [[ $word == -* ]]; then words='", joined(names), "'; else ", operand,
                "; fi ;;\n      esac ;;\n");
}

// Bash breaks words at colons and equals signs, so the script splits the line itself.
std::string bash_script() {
  std::string script = concat(R"sh(_waybill() {
  local line=${COMP_LINE:0:COMP_POINT} words='' files='' prefix='' parts
  local word=${line##*[[:space:]]}
  read -ra parts <<<"${line%"$word"}"
  local before="${parts[*]:1} " previous=${parts[${#parts[@]}-1]}
  local schemes=')sh",
                              schemes(), "'\n  case $before in\n    ' ') words='", command_words(""),
                              " --help --version' ;;\n", "    'schema ') words='", command_words("schema"), "' ;;\n",
                              "    'log ') words='", command_words("log"), "' ;;\n");
  for (const Command& command : commands()) script += bash_case(command);
  return script + R"sh(  esac
  COMPREPLY=()
  if [[ $words == "$schemes" && $word =~ ^(replay|record|unix|unix-listen): ]]; then
    files=1
    word=${word#*:}
  fi
  if [[ $files ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -f -- "$word")
    return 0
  fi
  [[ $word == *:* && $COMP_WORDBREAKS == *:* ]] && prefix=${word%:*}:
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  COMPREPLY=("${COMPREPLY[@]#"$prefix"}")
  [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *[:/=] ]] && compopt -o nospace 2>/dev/null
  return 0
}
complete -F _waybill waybill
)sh";
}

/// For use between single quotes, in a specification of `_arguments` or `_describe`.
std::string for_zsh(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '\'') escaped += "'\\'";
    if (c == '[' || c == ']' || c == ':') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string zsh_case(const Command& command) {
  std::string specifications;
  const auto add = [&](const std::string& text) { specifications += concat(" \\\n      '", text, "'"); };
  for (const Option& option : command.options) {
    std::string action = option.choices.empty() ? " " : concat("(", joined(option.choices), ")");
    if (option.value == "FILE") action = "_files";
    if (option.value == "KEY=VALUE") action = "_waybill_keys";
    const std::string_view repeats = option.value == "KEY=VALUE" || option.name == "--class" ? "*" : "";
    for (const std::string_view name : {option.letter, option.name}) {
      if (name.empty()) continue;
      add(concat(repeats, name, "[", for_zsh(option.help), "]",
                 option.value.empty() ? "" : concat(":", option.value, ":", action)));
    }
  }
  for (const std::string_view operand : split(command.operands)) {
    if (operand == "ADDRESS") add(":address:_waybill_address");
    if (operand == "SHELL") add(":shell:(bash zsh)");
    if (operand.starts_with("[FILE")) add(concat(operand == "[FILE]" ? "" : "*", ":file:_files"));
    if (operand.starts_with("[COMMAND")) add(concat(":command:(", command_words(""), ")"));
  }
  return concat("    '", command.name, "') _arguments", specifications, " ;;\n");
}

std::string zsh_script() {
  std::string described;
  std::string cases;
  for (const Command& command : commands()) {
    if (split(command.name).size() == 1)
      described += concat("\n      '", command.name, ":", for_zsh(command.summary), "'");
    cases += zsh_case(command);
  }
  return concat("#compdef waybill\n\n_waybill_keys() { compadd -S '' ", address_keys(), " }\n\n",
                R"sh(_waybill_address() {
  if compset -P '(replay|record|unix|unix-listen):'; then
    _files
  else
    compadd -S '' )sh",
                schemes(), R"sh(
  fi
}

_waybill() {
  if (( CURRENT == 2 )); then
    local -a described=()sh",
                described, R"sh(
      'log:describe, cut or export a recording'
      'schema:make a JSON Schema from samples, or a C++ header from that')
    _describe command described
    return
  fi
  local name=$words[2]
  shift words; (( CURRENT-- ))
  if [[ $name == (schema|log) ]]; then
    [[ $CURRENT == 2 && $name == log ]] && { compadd )sh",
                command_words("log"), R"sh(; return }
    (( CURRENT == 2 )) && { compadd )sh",
                command_words("schema"), R"sh(; return }
    name+=" $words[2]"
    shift words; (( CURRENT-- ))
  fi
  case $name in
)sh",
                cases, R"sh(  esac
}

if [[ $funcstack[1] == _waybill ]]; then _waybill "$@"; else compdef _waybill waybill; fi
)sh");
}

}  // namespace

Exit run_completions(const Arguments& arguments) {
  const std::string& shell = arguments.operands[0];
  if (shell == "bash") return print_last(bash_script());
  if (shell == "zsh") return print_last(zsh_script());
  return fail({ErrorCode::invalid_argument, concat("there are completions for bash and zsh, not ", in_quotes(shell))});
}

}  // namespace waybill::cli
