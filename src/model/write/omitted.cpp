// Writes the fields of a class that leaves out those with no value.
//
// A missing key keeps the default, so it can stand for an empty member only if that is empty in a new object too: in
// one of its own class, and in one of each class that holds that by value.
#include <algorithm>

#include "model/write/writing.hpp"

namespace waybill::model {

/// The offsets, in order, of the members in a class's bytes that may be left out but are not empty in a new object.
struct Omissions {
  std::vector<std::ptrdiff_t> given;
  /// Set instead if no new object can be made to look at.
  bool are_all_given = false;
};

struct Enclosing {
  const char* object;
  std::size_t size;
  const Omissions* omissions;
  const Enclosing* outer;
};

namespace {

void find_given(Reference value, const char* origin, std::vector<std::ptrdiff_t>& given) {
  const Form form = form_of(*value.type);
  if (form == Form::tuple || (form == Form::fixed_array && !is_scalar(element_of(*value.type)))) {
    each_element(value, [&](Reference element) { return find_given(element, origin, given), true; });
  }
  if (form != Form::record) return;
  for (const FieldInfo& field : class_info(*value.type).fields) {
    char* member = static_cast<char*>(field.reach.from(value.address));
    if (field.is_absent != nullptr && !field.is_absent(*field.type, member)) given.push_back(member - origin);
    find_given({field.type, member}, origin, given);
  }
}

WAYBILL_COLD const Omissions& find_omissions(const ClassModel& model) {
  static const Omissions unknown{.given = {}, .are_all_given = true};
  // The constructor may itself write an object.
  thread_local const ClassModel* under_way = nullptr;
  if (under_way == &model || table_of(*model.type).construct == nullptr) return unknown;
  const Scoped guard(under_way, &model);
  auto found = std::make_shared<Omissions>();
  Temporary fresh(*model.type);
  fresh.construct();
  find_given({model.type, fresh.address()}, static_cast<const char*>(fresh.address()), found->given);
  std::ranges::sort(found->given);
  return *static_cast<const Omissions*>(fill_cache(*model.type, model.omissions, [&] { return found; }));
}

bool has_default(const Enclosing* enclosing, const char* member) {
  for (; enclosing != nullptr; enclosing = enclosing->outer) {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(member) - reinterpret_cast<std::uintptr_t>(enclosing->object);
    // What lies elsewhere is made anew when it is read.
    if (offset >= enclosing->size) return false;
    const Omissions& omissions = *enclosing->omissions;
    if (omissions.are_all_given || std::ranges::binary_search(omissions.given, static_cast<std::ptrdiff_t>(offset)))
      return true;
  }
  return false;
}

}  // namespace

bool write_present_fields(Writing& writing, const Keys& keys, const void* object) {
  const ClassModel& model = *keys.model;
  const void* known = model.omissions.load(std::memory_order_acquire);
  const Omissions& omissions = known != nullptr ? *static_cast<const Omissions*>(known) : find_omissions(model);
  const Enclosing here{static_cast<const char*>(object), table_of(*model.type).size, &omissions, writing.enclosing};
  const Scoped inside(writing.enclosing, &here);
  if (!model.omits) return writing.sink->write_fields(writing, keys, object);
  for (std::size_t index = 0; index < keys.fields.size(); ++index) {
    const FieldInfo& field = model.info->fields[index];
    const char* member = static_cast<const char*>(field.reach.from(object));
    // A checked value that was never given has nothing to write, and neither has an optional key.
    const bool has_no_null = form_of(*field.type) == Form::converted || field.optional_key;
    const bool is_left_out = field.is_absent != nullptr && field.is_absent(*field.type, member) &&
                             (has_no_null || !has_default(&here, member));
    if (!is_left_out && !write_field(writing, keys, index, object)) return false;
  }
  return true;
}

}  // namespace waybill::model
