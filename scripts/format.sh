#!/usr/bin/env bash
# Format the C++ and the inspector's page in place.
source scripts/lib/common.sh

need git clang-format-19
project_files '*.cpp' '*.hpp' | xargs clang-format-19 -i
if [[ -f web/package.json ]]; then
  web_run format
fi
