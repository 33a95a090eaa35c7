// Files that Unreal programs wrote, read into classes.
#include <map>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <waybill/json.hpp>

#include "support/files.hpp"
#include "support/results.hpp"

namespace waybill::test {
namespace {

enum class SettingKind { TextLine, Combobox, Checkbox, UserInput, Slider, Button, CustomWidget };

struct Margin {
  float Left = -1;
  float Top = -1;
  float Right = -1;
  float Bottom = -1;
};

struct Primary {
  unreal::Text Caption;
  Margin Padding;
  bool bStartOnNextColumn = false;
};

struct Choices {
  std::vector<unreal::Text> Members;
};

struct Picker {
  SettingKind SettingsType{};
  Primary PrimaryData;
  Choices Combobox;
};

struct SettingRow {
  std::string Name;
  Picker SettingsPicker;
};

struct Xform {
  std::string ParentID;
  unreal::Vector Location;
  unreal::Rotator Rotation;
};

struct Stagecraft {
  std::map<std::string, Xform> Xforms;
};

struct Viewport {
  int GPUIndex = 0;
  bool AllowCrossGPUTransfer = true;
};

struct ClusterNode {
  std::string Host;
  std::map<std::string, Viewport> Viewports;
};

struct Cluster {
  std::map<std::string, int> Network;
  std::map<std::string, ClusterNode> Nodes;
};

struct Diagnostics {
  float MinLagTime = 0;
};

struct Display {
  Stagecraft Scene;
  Cluster cluster;
  Diagnostics diagnostics;
};

struct DisplayFile {
  Display NDisplay;
};

struct Dialogue {
  unreal::Guid GUID;
};

TEST(UnrealFiles, ADataTableLoadsIntoRows) {
  SKIP_WITHOUT_DATA();
  std::vector<Error> unread;
  const std::vector<SettingRow> rows =
      load<std::vector<SettingRow>>(data_path("unreal/datatable_settings.json"), {.warnings = &unread}).value();
  ASSERT_EQ(rows.size(), 6);
  EXPECT_EQ(rows[1].Name, "Settings.Combobox");
  const Picker& quality = rows[1].SettingsPicker;
  EXPECT_EQ(quality.SettingsType, SettingKind::Combobox);
  EXPECT_EQ(quality.PrimaryData.Caption.text, "Overall Quality");
  EXPECT_EQ(quality.PrimaryData.Caption.key, "3D05344D4AC20700809DC9B76E80BC28");
  EXPECT_EQ(quality.PrimaryData.Padding.Right, 30);
  EXPECT_EQ(quality.Combobox.Members,
            (std::vector<unreal::Text>{{"Low"}, {"Medium"}, {"High"}, {"Epic"}, {"Cinematic"}}));
  EXPECT_TRUE(rows[3].SettingsPicker.PrimaryData.bStartOnNextColumn);
}

TEST(UnrealFiles, AnNDisplayConfigurationLoadsThroughTheConvertersCasing) {
  SKIP_WITHOUT_DATA();
  std::vector<Error> unread;
  const std::filesystem::path file = data_path("unreal/converter_ndisplay_ue5.ndisplay");
  const Display display = load<DisplayFile>(file, {.warnings = &unread})->NDisplay;
  const Xform& left = display.Scene.Xforms.at("angle_left");
  EXPECT_EQ(left.ParentID, "cave_center");
  EXPECT_EQ(left.Location, (unreal::Vector{150, -150, 0}));
  EXPECT_EQ(left.Rotation.yaw, -89.999992370605469);
  EXPECT_EQ(display.cluster.Network.at("GameStartBarrierTimeout"), 18'000'000);
  EXPECT_EQ(display.cluster.Nodes.size(), 5);
  EXPECT_EQ(display.diagnostics.MinLagTime, 0.01F);
  EXPECT_EQ(*to_json(display.cluster.Nodes.at("node_floor"), {.dialect = Dialect::unreal}),
            R"({"host":"127.0.0.1","viewports":{"vp_floor":{"gPUIndex":-1,"allowCrossGPUTransfer":false}}})");
  EXPECT_TRUE(*to_value(display.Scene.Xforms, {.dialect = Dialect::unreal}) ==
              load<Value>(file).value()["nDisplay"]["scene"]["xforms"]);
}

TEST(UnrealFiles, ADialogueHasItsGuid) {
  SKIP_WITHOUT_DATA();
  std::vector<Error> unread;
  EXPECT_EQ(load<Dialogue>(data_path("unreal/dlgsystem_dialogue.dlg.json"), {.warnings = &unread})->GUID,
            (unreal::Guid{0xD3B60030, 0x44F0EC3A, 0x430C03B9, 0x63F09C88}));
}

}  // namespace
}  // namespace waybill::test
