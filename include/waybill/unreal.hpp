// Unreal's value types, as Unreal writes and reads them. Link with waybill::json.
#pragma once

#include <waybill/codec/convert.hpp>
#include <waybill/unreal/color.hpp>
#include <waybill/unreal/geometry.hpp>
#include <waybill/unreal/guid.hpp>
#include <waybill/unreal/names.hpp>
#include <waybill/unreal/text.hpp>
#include <waybill/unreal/time.hpp>
