// Reflection and JSON. Link with waybill::json.
#pragma once

#include <waybill/codec/convert.hpp>
#include <waybill/codec/fields.hpp>
#include <waybill/core/version.hpp>
#include <waybill/reflect/macros.hpp>
#include <waybill/reflect/registry.hpp>
#include <waybill/schema/builder.hpp>
#include <waybill/schema/schema.hpp>
#include <waybill/unreal.hpp>
#include <waybill/value/value.hpp>
