#include <waybill/eigen.hpp>
#include <waybill/glm.hpp>

#include "support/objects.hpp"

namespace waybill::test {
namespace {

struct Pose {
  glm::vec3 scale{1, 2, 3};
  glm::dquat turn{1, 0, 0, 0};
  glm::ivec2 cell{4, 5};
  glm::mat2x3 basis{1, 2, 3, 4, 5, 6};
};

TEST(Glm, VectorsAreObjectsAndMatricesAreColumns) {
  EXPECT_TRUE(travels_as(Pose(), R"({"scale":{"x":1,"y":2,"z":3},"turn":{"x":0,"y":0,"z":0,"w":1},)"
                                 R"("cell":{"x":4,"y":5},"basis":[[1,2,3],[4,5,6]]})"));
  EXPECT_EQ(json(glm::vec4(), {.envelope = Envelope::always}), R"({"Type":"vec4","Body":{"x":0,"y":0,"z":0,"w":0}})");
  const Pose pose = from_json<Pose>(R"({"scale":{"Y":9}})").value();
  EXPECT_EQ(pose.scale, glm::vec3(1, 9, 3));
  EXPECT_EQ(get_field<float>(pose, "scale.z").value(), 3);
}

TEST(Eigen, VectorsAreFlatAndMatricesAreRows) {
  EXPECT_TRUE(travels_as(Eigen::Vector3d(1, 2, 3), "[1,2,3]"));
  EXPECT_EQ(reread<Eigen::ArrayXf>("[1,0.3]"), "[1,0.3]");
  const auto matrix = from_json<Eigen::MatrixXd>("[[1,2,3],[4,5,6]]").value();
  EXPECT_TRUE(matrix.rows() == 2 && matrix(0, 2) == 3 && matrix(1, 0) == 4);
  EXPECT_EQ(json(matrix), "[[1,2,3],[4,5,6]]");
  EXPECT_TRUE(travels_as(Eigen::Quaterniond(4, 1, 2, 3), R"({"x":1,"y":2,"z":3,"w":4})"));
  EXPECT_EQ(reread<Eigen::Isometry2d>("[[1,0,7],[0,1,8],[0,0,1]]"), "[[1,0,7],[0,1,8],[0,0,1]]");
}

TEST(Eigen, AWrongShapeIsAnError) {
  using AtMostTwo = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, 2, 1>;
  EXPECT_TRUE(fails(from_json<Eigen::Vector3d>("[1,2]"), ErrorCode::out_of_range, {"expected 3"}));
  EXPECT_TRUE(fails(from_json<Eigen::MatrixXd>("[[1,2],[3]]"), ErrorCode::out_of_range, {"rows"}));
  EXPECT_TRUE(fails(from_json<AtMostTwo>("[1,2,3]"), ErrorCode::out_of_range, {"maximum"}));
  EXPECT_TRUE(fails(from_json<Eigen::Quaterniond>(R"({"x":1})"), ErrorCode::missing_key));
}

}  // namespace
}  // namespace waybill::test
