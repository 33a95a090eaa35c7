#include "output/destination.hpp"

#include <random>

#include "text/file_names.hpp"
#include "text/text.hpp"

namespace waybill::cli {

Destination::Destination(const std::string& name) : name_(name), target_(path_from_utf8(name)) {
  std::error_code fault;
  if (name.empty() || std::filesystem::is_other(target_, fault)) return;
  if (auto linked = std::filesystem::canonical(target_, fault); !fault) target_ = std::move(linked);
  std::random_device random;
  spare_ = target_.parent_path() / concat(".waybill-", random(), "-", random(), ".tmp");
}

Destination::~Destination() {
  std::error_code ignored;
  if (!spare_.empty()) std::filesystem::remove(spare_, ignored);
}

Result<void> Destination::check(const std::string& input) const {
  if (spare_.empty()) return {};
  std::error_code unknown;
  if (std::filesystem::equivalent(target_, path_from_utf8(input), unknown)) {
    return Error(ErrorCode::invalid_argument,
                 concat(name_, " would be both read and overwritten; write to another file"));
  }
  if (std::filesystem::is_directory(target_, unknown)) {
    return Error(ErrorCode::io, "cannot write the file: it is a folder", {name_});
  }
  if (target_.has_parent_path() && !std::filesystem::is_directory(target_.parent_path(), unknown)) {
    return Error(ErrorCode::io, "cannot write the file: its folder does not exist", {name_});
  }
  return {};
}

Result<void> Destination::keep() {
  if (spare_.empty()) return {};
  std::error_code fault;
  const std::filesystem::file_status older = std::filesystem::status(target_, fault);
  if (!fault) std::filesystem::permissions(spare_, older.permissions(), fault);
  std::filesystem::rename(spare_, target_, fault);
  return fault ? Error(ErrorCode::io, concat("cannot write the file: ", fault.message()), {name_}) : Result<void>();
}

}  // namespace waybill::cli
