// Reads objects of older versions, through their classes' upgrade steps.
#pragma once

#include "model/read/reading.hpp"

namespace waybill::model {

/// Calls `read` with the fields of the object at `at`, once they are those of the current version.
Position read_versioned(Reading& reading, Position at, const ClassModel& model, FunctionRef<Position(Position)> read);
/// Whether the object would pass through an upgrade step.
bool needs_upgrade(Reading& reading, Position at, const ClassModel& model);
/// The class or base whose version this member gives. Null if it is data that only looks so.
const ClassInfo* version_owner(Reading& reading, Position key_at, Position at, const ClassModel& model);
/// Refuses one that is newer than the program's.
Position read_version(Reading& reading, Position at, const ClassInfo& owner, std::uint32_t& version);

}  // namespace waybill::model
