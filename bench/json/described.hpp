// All that Waybill needs to be told about the workloads. The other classes are aggregates.
#pragma once

#include <waybill/json.hpp>

#include "json/classes.hpp"

WAYBILL_EXTERN_CLASS(bench::Node, (), Id, Name, Visible);
WAYBILL_EXTERN_CLASS(bench::Mesh, (bench::Node), Asset, Location, Triangles, Materials);
WAYBILL_EXTERN_CLASS(bench::Light, (bench::Node), Location, Color, Intensity, CastShadows);
WAYBILL_EXTERN_CLASS(bench::Actor, (bench::Node), Dialogue, Health, Account, Tags, Inventory);
WAYBILL_EXTERN_CLASS(bench::Path, (bench::Node), Closed, Points);
