#!/usr/bin/env bash
# Check the samples of a shared graph against .NET's System.Text.Json. DOTNET names the program.
source scripts/lib/common.sh

dotnet=${DOTNET:-dotnet}
command -v "$dotnet" >/dev/null || fail "This needs the .NET SDK, 8 or later. For example:
  micromamba create -y -p ~/dotnet -c conda-forge dotnet-sdk
  DOTNET=~/dotnet/lib/dotnet/dotnet ./dev test-dotnet"
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false

samples=tests/codec/dotnet
"$dotnet" build $samples --artifacts-path build/dotnet --disable-build-servers --verbosity quiet
"$dotnet" build/dotnet/bin/Exchange/debug/Exchange.dll $samples/from_waybill.json | diff - $samples/from_dotnet.json
say ".NET $("$dotnet" --version) reads from_waybill.json and writes from_dotnet.json."
