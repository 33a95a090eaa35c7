// Converters for everyday types. Most are recognised by what they can do, so their headers are not needed here.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <waybill/reflect/hooks.hpp>

namespace waybill::detail {

/// Like a `Converter`, but used only for a type that has no other description.
template <class T>
struct Adapter {};

template <class T>
struct Adapter<std::atomic<T>> {
  using As = T;
  static T to(const std::atomic<T>& atomic) { return atomic.load(); }
  static Result<void> from(T value, std::atomic<T>& atomic) { return atomic.store(std::move(value)), Result<void>(); }
};

WAYBILL_API Result<void> check_bits(std::string_view text, std::size_t most);

template <template <std::size_t> class Bitset, std::size_t Size>
  requires requires(Bitset<Size> bits) { bits.flip().to_string(), bits.to_ullong(), Bitset<Size>(std::string()); }
struct Adapter<Bitset<Size>> {
  using As = std::string;
  static As to(const Bitset<Size>& bits) { return bits.to_string(); }
  static Result<Bitset<Size>> from(const As& text) {
    if (const Result<void> checked = check_bits(text, Size); !checked) return checked.error();
    return Bitset<Size>(text);
  }
};

template <template <class> class Number, class Real>
  requires(requires(Number<Real> number) { Number<Real>(number.real(), number.imag()); } &&
           sizeof(Number<Real>) == 2 * sizeof(Real))
struct Adapter<Number<Real>> {
  using As = std::array<Real, 2>;
  static As to(const Number<Real>& number) { return {number.real(), number.imag()}; }
  static Result<Number<Real>> from(As parts) { return Number<Real>(parts[0], parts[1]); }
};

template <>
struct WAYBILL_API Adapter<std::chrono::year_month_day> {
  using As = std::string;
  static Result<As> to(const std::chrono::year_month_day& date);
  static Result<std::chrono::year_month_day> from(const As& text);
};

/// A queue from its front, or a stack from its bottom.
template <class Queue>
  requires(requires(Queue queue, typename Queue::container_type elements) {
    queue.pop(), Queue(std::move(elements));
  } && sizeof(Queue) == sizeof(typename Queue::container_type))
struct Adapter<Queue> {
  using As = typename Queue::container_type;
  struct Opened : Queue {
    using Queue::c;
  };
  static const As& to(const Queue& queue) { return queue.*&Opened::c; }
  static Result<Queue> from(As elements) { return Queue(std::move(elements)); }
};

// Views own nothing that could take what is read, so they are only written.

template <class Unit, class Traits>
struct Adapter<std::basic_string_view<Unit, Traits>> {
  using As = std::basic_string<Unit, Traits>;
  static As to(std::basic_string_view<Unit, Traits> text) { return As(text); }
};

template <>
struct Adapter<const char*> {
  using As = std::optional<std::string>;
  static As to(const char* text) { return text != nullptr ? As(text) : As(); }
};

/// A list that cannot be changed.
template <class T>
struct ListView {
  Run elements;
};

template <class T, std::size_t Size>
struct Adapter<std::span<T, Size>> {
  using As = ListView<std::remove_cv_t<T>>;
  static As to(std::span<T, Size> list) { return {{list.data(), list.size()}}; }
};

template <class T>
concept Converted = requires { typename Converter<T>::As; };
template <class T>
using ConverterOf = std::conditional_t<Converted<T>, Converter<T>, Adapter<T>>;

}  // namespace waybill::detail
