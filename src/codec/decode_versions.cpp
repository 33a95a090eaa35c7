// Reads objects of older versions, through their classes' upgrade steps.
#include <algorithm>

#include "codec/decoder.hpp"

namespace waybill::codec {
namespace {

bool has_step_from(const ClassInfo& owner, std::uint32_t version) {
  return std::ranges::any_of(owner.own.upgrades,
                             [=](const detail::Upgrade& upgrade) { return upgrade.from >= version; });
}

/// Whether `key` is `$version:` and a name that `owner` has or had.
bool names_version_of(std::string_view key, const ClassInfo& owner) {
  constexpr std::string_view prefix = "$version:";
  if (!key.starts_with(prefix)) return false;
  key.remove_prefix(prefix.size());
  return key == owner.name || std::ranges::find(owner.own.aliases, key) != owner.own.aliases.end();
}

/// The position in `plan.versions` of the class whose version `key` gives, or their number.
std::size_t version_for(std::string_view key, const Plan& plan) {
  auto found = std::ranges::find(plan.versions, key, &Version::key);
  if (found == plan.versions.end()) {
    found = std::ranges::find_if(plan.versions, [&](const Version& one) { return names_version_of(key, *one.owner); });
  }
  return static_cast<std::size_t>(found - plan.versions.begin());
}

}  // namespace

const char* Decoder::read_version(const char* at, const ClassInfo& owner, std::uint32_t& version) {
  const char* after = read_integer(at, type_of<std::uint32_t>(), &version);
  if (after == nullptr) return nullptr;
  if (version == 0) return fail(at, ErrorCode::version, "versions count from 1");
  const std::uint32_t current = std::max(owner.own.version, 1U);
  if (version <= current) return after;
  return fail(at, ErrorCode::version,
              concat("this ", owner.name, " is of version ", version, ", which is newer than this program's version ",
                     current, "; read it with a newer program"));
}

const char* Decoder::read_version_key(const char* key_at, const char* at, const Plan& plan, char* object) {
  const std::string key(string_at(key_at));
  const bool own = key == "$version";
  const auto part = std::ranges::find_if(plan.info->parts, [&](const detail::Part& candidate) {
    return own ? candidate.info == plan.info && !plan.info->stands_in() : names_version_of(key, *candidate.info);
  });
  if (part == plan.info->parts.end()) return read_unknown_key(key_at, at, plan, object);
  std::uint32_t version = 0;
  return read_version(at, *part->info, version);
}

const char* Decoder::read_versioned(const char* at, const Plan& plan, void* object) {
  std::vector<std::uint32_t> found;  // Stays empty while every version is the current one.
  std::size_t left = plan.versions.size();
  std::uint64_t given = 0;
  const auto note = [&](std::size_t index, std::uint32_t version) {
    if (!has_step_from(*plan.versions[index].owner, version)) return;
    found.resize(plan.versions.size(), 0);
    found[index] = version;
  };
  const std::size_t depth = depth_left();
  const char* scanned = each_member(at, [&](std::string_view key, const char*, const char* value) -> const char* {
    const std::size_t index = version_for(key, plan);
    if (index == plan.versions.size() || ((given >> index) & 1U) != 0) return look_past(value);
    std::uint32_t version = 0;
    value = read_version(value, *plan.versions[index].owner, version);
    if (value == nullptr) return nullptr;
    given |= std::uint64_t{1} << index;
    note(index, version);
    return --left == 0 ? nullptr : value;
  });
  if (scanned == nullptr && left != 0) return nullptr;
  retry(depth);
  for (std::size_t index = 0; index < plan.versions.size(); ++index) {
    if (((given >> index) & 1U) == 0) note(index, 1);
  }
  return found.empty() ? read_steps(at, plan, static_cast<char*>(object)) : read_upgraded(at, plan, object, found);
}

// `found` has the version of each class that needs an upgrade, and 0 for the others.
const char* Decoder::read_upgraded(const char* at, const Plan& plan, void* object,
                                   const std::vector<std::uint32_t>& found) {
  Value body;
  const char* after = json::read_value(*this, at, body, json::Numbers::verbatim);
  if (after == nullptr) return nullptr;
  for (const Version& version : plan.versions) body.erase(version.key);
  for (std::size_t index = 0; index < found.size(); ++index) {
    const ClassInfo& owner = *plan.versions[index].owner;
    for (const detail::Upgrade& upgrade : owner.own.upgrades) {
      if (found[index] == 0 || upgrade.from < found[index]) continue;
      Result<void> done = upgrade.step(body);
      if (done && !body.is_object()) done = Error("the step did not leave an object");
      if (done) continue;
      const Error& cause = done.error();
      return fail(at,
                  {cause.code(), concat("upgrading ", owner.name, " from version ", upgrade.from, ": ", cause.reason()),
                   cause.place()});
    }
  }
  Buffer text;
  json::Writer writer(text, depth_left());
  const char* written = json::write_value(writer, writer.start(), body);
  if (written == nullptr) return fail(at, writer.error());
  writer.finish(written);
  body = nullptr;
  // Each old object inside another holds a copy of its own text.
  if (upgraded_bytes_ + text.size() > options_->max_file) {
    return fail(
        at, ErrorCode::limit,
        concat("upgrading these nested objects takes more than ", size_text(options_->max_file), " (limit: max_file)"));
  }
  const auto read_fields = [&](const char* inner) { return read_steps(inner, plan, static_cast<char*>(object)); };
  upgraded_bytes_ += text.size();
  const bool succeeded = read_inner(text.view(), at, read_fields);
  upgraded_bytes_ -= text.size();
  return succeeded ? after : nullptr;
}

}  // namespace waybill::codec
