// How names are respelled, and how different spellings of one name are recognised.
#pragma once

#include <string>
#include <string_view>

namespace waybill {

/// Lower case, without spaces, `_` and `-`; but a `-` at either end is a sign, and stays. Names with the same fold
/// match when none matches exactly. Letters of the Latin, Greek and Cyrillic alphabets have case, and full-width ASCII
/// is ASCII.
std::string fold(std::string_view name);

/// How far apart two names with the same fold are: 0 if not at all, 1 in case, 2 in the separators between their
/// words, and 3 or 4 in a separator at one end or at both.
unsigned spelling_distance(std::string_view a, std::string_view b);

/// `Health` for the member of a Blueprint struct, `Health_2_` and 32 hexadecimal digits.
std::string_view without_member_suffix(std::string_view key) noexcept;
/// The last part of `/Game/Dir/BP_Cmd.BP_Cmd_C`, `/Script/Game.Lidar`, `Class'/Script/Game.Lidar'` or `EGear::Park`.
std::string_view without_scope(std::string_view name) noexcept;
/// `BP_Cmd` for the generated class `BP_Cmd_C`.
std::string_view without_class_suffix(std::string_view name) noexcept;
/// `PlayerState` for `UPlayerState`, and `Hit` for `FHit`. `UIState` and `FPSCounter` may have no prefix, and stay.
std::string_view without_engine_prefix(std::string_view name) noexcept;

/// A name for the type of what stands under a key: `PlayerStart` for `player_start` or `player start`.
std::string type_name(std::string_view key);
std::string camel_case(std::string_view name);
std::string pascal_case(std::string_view name);
std::string snake_case(std::string_view name);
/// As Unreal's FJsonObjectConverter spells a key: `PlayerID` is `playerId`, and `GPUIndex` is `gPUIndex`.
std::string converter_case(std::string_view name);

}  // namespace waybill
