// Optional: Eigen's vectors as arrays, its matrices and transforms as arrays of rows, and its quaternions as objects.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

#include <Eigen/Core>
#include <Eigen/Geometry>

#include <waybill/json.hpp>

namespace waybill {
namespace detail {

template <class T, int Size>
using EigenLine = std::conditional_t<Size == Eigen::Dynamic, std::vector<T>,
                                     std::array<T, static_cast<std::size_t>(Size == Eigen::Dynamic ? 1 : Size)>>;

template <class Dense>
struct EigenConverter {
  using Scalar = typename Dense::Scalar;
  static constexpr bool flat = Dense::IsVectorAtCompileTime;
  using Row = EigenLine<Scalar, flat ? int{Dense::SizeAtCompileTime} : int{Dense::ColsAtCompileTime}>;
  using As = std::conditional_t<flat, Row, EigenLine<Row, Dense::RowsAtCompileTime>>;

  static As to(const Dense& dense) {
    if constexpr (flat) {
      return line_of<Row>(dense.size(), [&](Eigen::Index i) { return dense(i); });
    } else {
      return line_of<As>(dense.rows(), [&](Eigen::Index row) {
        return line_of<Row>(dense.cols(), [&](Eigen::Index column) { return dense(row, column); });
      });
    }
  }

  static Result<Dense> from(const As& lines) {
    Dense dense;
    if constexpr (flat) {
      if (!fits(lines.size(), Dense::MaxSizeAtCompileTime)) return too_large();
      dense.resize(static_cast<Eigen::Index>(lines.size()));
      Eigen::Index i = 0;
      for (const Scalar value : lines) dense(i++) = value;
    } else {
      const std::size_t columns = lines.empty() ? Row().size() : lines.front().size();
      for (const Row& line : lines) {
        if (line.size() != columns) return Error(ErrorCode::out_of_range, "the rows of this matrix differ in length");
      }
      if (!fits(lines.size(), Dense::MaxRowsAtCompileTime) || !fits(columns, Dense::MaxColsAtCompileTime)) {
        return too_large();
      }
      dense.resize(static_cast<Eigen::Index>(lines.size()), static_cast<Eigen::Index>(columns));
      for (Eigen::Index row = 0; row < dense.rows(); ++row) {
        Eigen::Index column = 0;
        for (const Scalar value : lines[static_cast<std::size_t>(row)]) dense(row, column++) = value;
      }
    }
    return dense;
  }

 private:
  template <class Line, class Get>
  static Line line_of(Eigen::Index size, Get get) {
    Line line{};
    if constexpr (requires { line.resize(0); }) line.resize(static_cast<std::size_t>(size));
    for (Eigen::Index i = 0; i < size; ++i) line[static_cast<std::size_t>(i)] = get(i);
    return line;
  }
  static bool fits(std::size_t size, int most) {
    return most == Eigen::Dynamic || size <= static_cast<std::size_t>(most);
  }
  static Error too_large() { return {ErrorCode::out_of_range, "this is larger than the matrix's maximum size"}; }
};

template <class Scalar>
struct Quaternion {
  Scalar x{}, y{}, z{}, w{};

  static void waybill_options(ClassOptions<Quaternion>& options) {
    options.name("Quaternion");
    for (const auto part : {&Quaternion::x, &Quaternion::y, &Quaternion::z, &Quaternion::w}) {
      options.member(part).required();
    }
  }
};

}  // namespace detail

template <class Scalar, int Rows, int Columns, int Options, int MaxRows, int MaxColumns>
struct Converter<Eigen::Matrix<Scalar, Rows, Columns, Options, MaxRows, MaxColumns>>
    : detail::EigenConverter<Eigen::Matrix<Scalar, Rows, Columns, Options, MaxRows, MaxColumns>> {};

template <class Scalar, int Rows, int Columns, int Options, int MaxRows, int MaxColumns>
struct Converter<Eigen::Array<Scalar, Rows, Columns, Options, MaxRows, MaxColumns>>
    : detail::EigenConverter<Eigen::Array<Scalar, Rows, Columns, Options, MaxRows, MaxColumns>> {};

template <class Scalar, int Options>
struct Converter<Eigen::Quaternion<Scalar, Options>> {
  using Rotation = Eigen::Quaternion<Scalar, Options>;
  using As = detail::Quaternion<Scalar>;
  static As to(const Rotation& rotation) { return {rotation.x(), rotation.y(), rotation.z(), rotation.w()}; }
  static Result<Rotation> from(const As& parts) { return Rotation(parts.w, parts.x, parts.y, parts.z); }
};

template <class Scalar, int Dimensions, int Mode, int Options>
struct Converter<Eigen::Transform<Scalar, Dimensions, Mode, Options>> {
  using Transform = Eigen::Transform<Scalar, Dimensions, Mode, Options>;
  using As = typename Transform::MatrixType;
  static As to(const Transform& transform) { return transform.matrix(); }
  static Result<Transform> from(const As& matrix) {
    Transform transform;
    transform.matrix() = matrix;
    return transform;
  }
};

}  // namespace waybill
