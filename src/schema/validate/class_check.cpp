// Applies to an object the rules that its fields do not enforce one by one.
#include <waybill/codec/convert.hpp>

#include "core/path.hpp"
#include "reflect/instances.hpp"
#include "schema/validate/validator.hpp"

namespace waybill::schema {
namespace {

/// What is written under the field's key. It has no address if the key is left out.
detail::Reference value_under_key(const detail::FieldInfo& field, void* object) {
  const Type& type = *field.type;
  void* value = field.reach.from(object);
  if (field.is_absent == nullptr) return {&type, value};
  if (field.is_absent(type, value)) return {};
  if (!field.optional_key) return {&type, value};
  return {type.element(), const_cast<void*>(detail::operations_of<detail::OptionalOperations>(type).get(type, value))};
}

/// A value that was not given may break a descendant's rules, since its default is the base's.
bool is_untouched(const Type& type, const detail::FieldInfo& field, void* object) {
  detail::Temporary fresh(type);
  const auto text = [&](void* owner) {
    return detail::write_json({field.type, field.reach.from(owner)}, {}).value_or("");
  };
  return !field.required && field.is_absent == nullptr && fresh.construct() && text(fresh.address()) == text(object);
}

class ClassCheck final : public detail::Check {
 public:
  ClassCheck(std::shared_ptr<const Document> document, ClassRules rules)
      : document_(std::move(document)), rules_(std::move(rules)) {}

  [[nodiscard]] Result<void> test(detail::Reference object) const override {
    for (const auto& [field, check] : rules_.narrowed) {
      const detail::Reference value = value_under_key(*field, object.address);
      const Result<void> verdict = value.address != nullptr ? check->test(value) : Result<void>();
      if (!verdict && !is_untouched(*object.type, *field, object.address)) {
        return within_path(key_step(field->key), verdict.error());
      }
    }
    return rules_.whole != nullptr && !is_part_of_descendant(object) ? test_whole(object) : Result<void>();
  }

  void describe(Value& schema) const override {
    for (const auto& [field, check] : rules_.narrowed) {
      Value& property = schema["properties"][field->key];
      if (property.is_null()) property = Value::object();
      check->describe(property);
    }
    if (!rules_.rules.empty()) make_check(document_, rules_.rules)->describe(schema);
  }

 private:
  /// A descendant from the same schema tests these rules with its own, and sees all the keys.
  [[nodiscard]] bool is_part_of_descendant(detail::Reference object) const {
    const auto dynamic = detail::class_operations_of(*object.type).dynamic;
    const Type* actual = dynamic != nullptr ? dynamic(object.address).type : nullptr;
    const detail::RuntimeType* runtime =
        actual != nullptr && actual != object.type ? detail::runtime_of(*actual) : nullptr;
    return runtime != nullptr && runtime->check &&
           static_cast<const ClassCheck&>(*runtime->check).document_ == document_;
  }

  // Only the values that the rules look at are written out, so that nested objects are not written at every level.
  [[nodiscard]] Result<void> test_whole(detail::Reference object) const {
    const detail::ClassInfo& info = detail::class_info(*object.type);
    Value outline = Value::object();
    if (info.catch_all && !info.stands_in()) {
      const Value& unknown = detail::as<UnknownKeys>(info.catch_all->reach.from(object.address)).members;
      if (unknown.is_object()) outline = unknown;
    }
    if (!info.tag.empty()) outline[info.tag] = info.name;
    Trusted trusted;
    for (const detail::FieldInfo& field : info.fields) {
      const detail::Reference value = value_under_key(field, object.address);
      if (value.address == nullptr) continue;
      Value& member = outline[field.key];
      if (!rules_.examined.contains(&field)) {
        trusted.insert(&member);
        continue;
      }
      Result<Value> written = detail::write_document(value, {.max_depth = document_->max_depth()});
      if (!written) return within_path(key_step(field.key), written.error());
      member = std::move(*written);
    }
    return validate(*document_, *rules_.whole, outline, &trusted);
  }

  std::shared_ptr<const Document> document_;
  ClassRules rules_;
};

}  // namespace

std::shared_ptr<const detail::Check> make_class_check(std::shared_ptr<const Document> document, ClassRules rules) {
  return std::make_shared<ClassCheck>(std::move(document), std::move(rules));
}

}  // namespace waybill::schema
