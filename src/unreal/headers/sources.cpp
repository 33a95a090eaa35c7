// Finds the headers among a project's files.
#include <algorithm>
#include <cstdio>

#include <waybill/unreal/headers.hpp>

#include "core/files.hpp"
#include "text/text.hpp"
#include "unreal/headers/project.hpp"

namespace waybill::unreal {
namespace {

namespace fs = std::filesystem;

bool is_named_like_header(const fs::path& path) {
  const std::string ending = path_text(path.extension());
  return equal_ignoring_case(ending, ".h") || equal_ignoring_case(ending, ".hpp");
}

/// The engine's tools fill these folders, partly with copies of the source.
bool is_made_by_tools(const fs::path& path) {
  const std::string name = path_text(path.filename());
  return name.starts_with('.') || name == "Intermediate" || name == "Binaries" || name == "Saved";
}

Result<std::vector<fs::path>> headers_under(const fs::path& folder) {
  std::vector<fs::path> headers;
  std::error_code fault;
  fs::path last = folder;
  for (fs::recursive_directory_iterator entry(folder, fault), end; !fault && entry != end; entry.increment(fault)) {
    last = entry->path();
    std::error_code unused;
    if (is_made_by_tools(last)) {
      entry.disable_recursion_pending();
    } else if (is_named_like_header(last) && entry->is_regular_file(unused)) {
      headers.push_back(last);
    }
  }
  if (fault) return Error(ErrorCode::io, concat("cannot list this folder: ", fault.message()), {path_text(last)});
  std::ranges::sort(headers);
  return headers;
}

}  // namespace

bool is_source(const fs::path& path) {
  std::error_code unused;
  return is_named_like_header(path) || fs::is_directory(path, unused);
}

Result<Value> schema_from_headers(const std::vector<fs::path>& paths, const HeaderOptions& options) {
  Declarations declarations;
  std::set<fs::path> seen;
  Buffer bytes;
  for (const fs::path& path : paths) {
    std::error_code unused;
    const Result<std::vector<fs::path>> headers =
        fs::is_directory(path, unused) ? headers_under(path) : std::vector{path};
    if (!headers) return headers.error();
    for (const fs::path& header : *headers) {
      if (const fs::path real = fs::canonical(header, unused); !real.empty() && !seen.insert(real).second) continue;
      if (const Result<void> read = read_file(header, bytes, options.max_file); !read) return read.error();
      scan_header(bytes.view(), path_text(header), declarations);
    }
  }
  const bool found_any = !declarations.records.empty() || !declarations.enumerations.empty();
  Value schema = schema_of_declarations(declarations);
  for (const Error& warning : declarations.warnings.take()) {
    if (options.warnings != nullptr) {
      options.warnings->push_back(warning);
    } else {
      std::fprintf(stderr, "waybill: warning: %s\n", warning.message().c_str());
    }
  }
  if (found_any) return schema;
  return Error(ErrorCode::schema,
               "no USTRUCT, UCLASS or UENUM was found; give an Unreal project's headers, or its Source folder",
               {paths.size() == 1 ? path_text(paths[0]) : ""});
}

}  // namespace waybill::unreal
