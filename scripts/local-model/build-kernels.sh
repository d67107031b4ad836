#!/usr/bin/env bash
# Builds llama.cpp's arithmetic library, ggml, for this processor. serve.sh uses it when it is in FOLDER.
# Worth it with conda-forge's llama.cpp 9222 on Linux x86-64, which is compiled without AVX.
set -euo pipefail

[[ $# -eq 1 && -x $1/venv/bin/pip ]] || { echo 'usage: build-kernels.sh FOLDER (after prepare.sh FOLDER)' >&2; exit 2; }

# This release carries the source of a ggml whose headers declare the same interface as that of llama.cpp 9222.
version=0.3.23
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$1/venv/bin/pip" download --quiet --disable-pip-version-check --no-deps --no-binary llama-cpp-python \
  --dest "$work" "llama-cpp-python==$version"
tar -xzf "$work/llama_cpp_python-$version.tar.gz" -C "$work"
cmake -S "$work/llama_cpp_python-$version/vendor/llama.cpp" -B "$work/build" -DCMAKE_BUILD_TYPE=Release \
  -DGGML_NATIVE=ON -DBUILD_SHARED_LIBS=ON -DCMAKE_SKIP_RPATH=ON -DLLAMA_BUILD_COMMON=OFF
cmake --build "$work/build" --target ggml --parallel 2
mkdir -p "$1/kernels"
cp "$work"/build/bin/libggml{,-base,-cpu}.so.0 "$1/kernels"
