// Turns defaults into steps of recipes. Numbers and strings are copied in; anything else is read from its JSON each
// time.
#include <algorithm>

#include <waybill/codec/convert.hpp>

#include "reflect/instances.hpp"
#include "schema/load/defining.hpp"
#include "text/text.hpp"

namespace waybill::schema {
namespace {

using detail::FieldInfo;
using detail::Recipe;
using detail::Reference;

constexpr std::size_t most_default_reads = 100'000;
constexpr std::size_t deepest_default = 64;

Result<void> read_default(std::string_view text, Reference value, Definitions& definitions) {
  const auto read = [&] {
    return detail::read_from(text, value, detail::Into::overlay,
                             {.refuse_unknown_keys = true, .registry = definitions.registry});
  };
  if (!definitions.trial) return read();
  Definitions::Trial& trial = *definitions.trial;
  trial.endless = trial.endless || ++trial.reads > most_default_reads || trial.depth > deepest_default;
  if (trial.endless) return {};
  ++trial.depth;
  const Result<void> done = read();
  --trial.depth;
  return done;
}

std::string written_text(Reference value) { return detail::write_json(value, {}).value_or(""); }

class Defaults {
 public:
  Defaults(Model& model, Definitions& definitions) : document_(model.document.get()), definitions_(&definitions) {}

  void give_to(Class& owner) {
    detail::RuntimeTypes::make_recipe(*owner.made);
    // The class itself may be wanted meanwhile, by a default that holds one.
    Recipe recipe = owner.made->recipe;
    strings_.clear();
    for (Recipe::Text& string : recipe.strings) strings_.emplace(string.offset, &string.text);
    for (Member& member : owner.members) {
      const std::uint32_t field = member.fallback != nullptr ? field_for(*owner.made, member) : NameIndex::none;
      if (field != NameIndex::none) give(recipe, detail::class_info(*owner.made).fields[field], member);
    }
    owner.made->recipe = std::move(recipe);
  }

  void compare_with_compiled(const Class& owner) {
    detail::Temporary fresh(*owner.existing);
    const bool constructed = detail::table_of(*owner.existing).construct != nullptr && fresh.construct();
    for (const Member& member : owner.members) {
      const FieldInfo& field = detail::class_info(*owner.existing).fields[field_for(*owner.existing, member)];
      if (!constructed || member.fallback == nullptr) continue;
      if (detail::form_of(*field.type) == detail::Form::record && member.fallback->empty()) continue;
      const Result<Value> actual = detail::write_document({field.type, field.reach.from(fresh.address())}, {});
      if (!actual || *actual == *member.fallback) continue;
      document_->warn(*member.fallback,
                      concat("this default is not used, since ", owner.name, " is a compiled class, with its own"));
    }
  }

  /// Tools write `"default":{}` beside a reference to the class that holds it. True if there was such a one.
  bool drop_endless(Class& owner) {
    bool dropped = false;
    for (Member& member : owner.members) {
      const bool has_default = owner.made != nullptr && member.fallback != nullptr;
      const std::uint32_t field = has_default ? field_for(*owner.made, member) : NameIndex::none;
      if (field == NameIndex::none || (member.shape != nullptr && !member.shape->has_class)) continue;
      const Type& type = *detail::class_info(*owner.made).fields[field].type;
      definitions_->trial = Definitions::Trial{};
      detail::Temporary value(type);
      if (value.construct()) (void)read_default(default_text(member), {&type, value.address()}, *definitions_);
      if (!definitions_->trial->endless) continue;
      document_->warn(*std::exchange(member.fallback, nullptr),
                      "this default is not used, since it holds objects whose defaults hold more, without end");
      dropped = true;
    }
    return dropped;
  }

 private:
  [[nodiscard]] std::string default_text(const Member& member) const {
    return to_json(*member.fallback, {.max_depth = document_->max_depth()}).value_or("");
  }

  void give(Recipe& recipe, const FieldInfo& field, Member& member) {
    const Type& type = *field.type;
    const std::string text = default_text(member);
    definitions_->trial = Definitions::Trial{};
    detail::Temporary before(type);
    detail::Temporary after(type);
    const Result<void> read = before.construct() && after.construct()
                                  ? read_default(text, {&type, after.address()}, *definitions_)
                                  : detail::cannot_construct(type);
    if (!read) {
      const Error cause(read.error().code(), read.error().reason(), {.path = read.error().path()});
      document_->warn(*std::exchange(member.fallback, nullptr), concat("this default is not used: ", cause.message()));
      return;
    }
    const auto offset = static_cast<std::size_t>(field.reach.offset);
    const auto string = detail::form_of(type) == detail::Form::string ? strings_.find(offset) : strings_.end();
    const bool has_place = field.reach.hops.empty();
    if (member.inherited) {
      std::erase_if(recipe.fills, [&](const Recipe::Fill& fill) {
        return has_place && fill.reach.hops.empty() && fill.reach.offset == field.reach.offset;
      });
    }
    if (has_place && string != strings_.end()) {
      *string->second = detail::as<std::string>(after.address());
    } else if (has_place && detail::is_plain_data(type)) {
      recipe.patch(offset, detail::table_of(type).size, after.address(), member.inherited ? nullptr : before.address());
    } else if (member.inherited || field.is_absent != nullptr ||
               written_text({&type, before.address()}) != written_text({&type, after.address()})) {
      const auto fill = [text, &type, definitions = definitions_](void* value) {
        (void)read_default(text, {&type, value}, *definitions);
      };
      recipe.fills.push_back({field.reach, fill});
    }
  }

  Document* document_;
  Definitions* definitions_;
  std::unordered_map<std::size_t, std::string*> strings_;
};

}  // namespace

Result<void> define_defaults(Model& model, Definitions& definitions) {
  Defaults defaults(model, definitions);
  for (Class* owner : model.order) {
    if (owner->made != nullptr) defaults.give_to(*owner);
    if (owner->existing != nullptr && detail::runtime_of(*owner->existing) == nullptr) {
      defaults.compare_with_compiled(*owner);
    }
  }
  const auto dropped = std::ranges::count_if(model.order, [&](Class* owner) { return defaults.drop_endless(*owner); });
  if (dropped != 0) {
    // The old recipes would be used while the new ones are tried.
    for (const Class* owner : model.order) {
      if (owner->made != nullptr) detail::RuntimeTypes::make_recipe(*owner->made);
    }
    for (Class* owner : model.order) {
      if (owner->made != nullptr) defaults.give_to(*owner);
    }
  }
  for (const Class* owner : model.order) {
    if (owner->made == nullptr || owner->made->recipe.fills.empty()) continue;
    definitions.trial = Definitions::Trial{};
    detail::Temporary(*owner->made).construct();
    if (!definitions.trial->endless) continue;
    return model.document->fault(*owner->node,
                                 concat("the defaults of ", owner->name, " hold too many objects (limit: ",
                                        most_default_reads, "); give the inner ones in full, or drop a default"),
                                 ErrorCode::limit);
  }
  definitions.trial.reset();
  return {};
}

}  // namespace waybill::schema
