// Optional: glm's vectors and quaternions as objects with x, y, z and w, and its matrices as arrays of columns.
#pragma once

#include <array>
#include <cstddef>
#include <string>

#include <glm/fwd.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

#include <waybill/json.hpp>

namespace waybill {
namespace detail {

template <class Number, glm::qualifier Q>
struct Extern<glm::vec<2, Number, Q>> {
  static auto list() { return WAYBILL_DETAIL_LIST((glm::vec2), (), x, y); }
};

template <class Number, glm::qualifier Q>
struct Extern<glm::vec<3, Number, Q>> {
  static auto list() { return WAYBILL_DETAIL_LIST((glm::vec3), (), x, y, z); }
};

template <class Number, glm::qualifier Q>
struct Extern<glm::vec<4, Number, Q>> {
  static auto list() { return WAYBILL_DETAIL_LIST((glm::vec4), (), x, y, z, w); }
};

template <class Number, glm::qualifier Q>
struct Extern<glm::qua<Number, Q>> {
  static auto list() { return WAYBILL_DETAIL_LIST((glm::quat), (), x, y, z, w); }
};

// Compilers spell glm's template arguments differently, so these get the names of GLSL.
template <glm::length_t Length, class Number, glm::qualifier Q>
void waybill_options(ClassOptions<glm::vec<Length, Number, Q>>& options) {
  options.name(std::string("vec") + static_cast<char>('0' + Length));
}

template <class Number, glm::qualifier Q>
void waybill_options(ClassOptions<glm::qua<Number, Q>>& options) {
  options.name("quat");
}

}  // namespace detail

template <glm::length_t Columns, glm::length_t Rows, class Number, glm::qualifier Q>
struct Converter<glm::mat<Columns, Rows, Number, Q>> {
  using Matrix = glm::mat<Columns, Rows, Number, Q>;
  using As = std::array<std::array<Number, static_cast<std::size_t>(Rows)>, static_cast<std::size_t>(Columns)>;

  static As to(const Matrix& matrix) {
    As columns{};
    each_cell([&](auto column, auto row, std::size_t c, std::size_t r) { columns[c][r] = matrix[column][row]; });
    return columns;
  }
  static Result<Matrix> from(const As& columns) {
    Matrix matrix(Number{});
    each_cell([&](auto column, auto row, std::size_t c, std::size_t r) { matrix[column][row] = columns[c][r]; });
    return matrix;
  }

 private:
  template <class Visit>
  static void each_cell(Visit visit) {
    for (glm::length_t column = 0; column < Columns; ++column) {
      for (glm::length_t row = 0; row < Rows; ++row) {
        visit(column, row, static_cast<std::size_t>(column), static_cast<std::size_t>(row));
      }
    }
  }
};

}  // namespace waybill
