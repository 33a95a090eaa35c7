#pragma once

#include <type_traits>
#include <utility>

namespace waybill::model {

/// A callback that is not kept beyond the call that takes it.
template <class Signature>
class FunctionRef;

template <class Return, class... Arguments>
class FunctionRef<Return(Arguments...)> {
 public:
  template <class Function>
    requires(!std::is_same_v<Function, FunctionRef>)
  FunctionRef(const Function& function) noexcept
      : function_(&function), call_([](const void* erased, Arguments... arguments) -> Return {
          return (*static_cast<const Function*>(erased))(std::forward<Arguments>(arguments)...);
        }) {}

  Return operator()(Arguments... arguments) const { return call_(function_, std::forward<Arguments>(arguments)...); }

 private:
  const void* function_;
  Return (*call_)(const void* function, Arguments... arguments);
};

/// Gives a variable another value for a while.
template <class T>
class Scoped {
 public:
  Scoped(T& variable, std::type_identity_t<T> value) noexcept
      : variable_(&variable), before_(std::exchange(variable, value)) {}
  Scoped(const Scoped&) = delete;
  Scoped& operator=(const Scoped&) = delete;
  ~Scoped() { *variable_ = before_; }

 private:
  T* variable_;
  T before_;
};

}  // namespace waybill::model
