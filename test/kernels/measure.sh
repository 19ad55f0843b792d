#!/bin/bash
# Builds and profiles every source that write-variants.ts put in FOLDER: measure.sh FOLDER CUTLASS_INCLUDE
# Prints for each its output, the counter of each launch, and the shared-memory instructions of its machine code.
set -euo pipefail
metric=l1tex__data_pipe_lsu_wavefronts_mem_shared.sum
include=$(realpath "$2")
cd "$1"
printf '%s\n' *.cu |
  xargs -P "$(nproc)" -I{} nvcc -std=c++17 -O3 -arch=sm_90 --expt-relaxed-constexpr -I"$include" -o {}.bin {}

for source in *.cu; do
  output=$(ncu --clock-control none --cache-control none --csv --log-file "$source.csv" --metrics $metric "./$source.bin")
  counts=$(grep "\"$metric\"" "$source.csv" | sed -E 's/.*,"([0-9,]+)"$/\1/; s/,//g' | xargs)
  instructions=$(cuobjdump -sass "$source.bin" | grep -oE '(@!?P\w )?\b(LDS|STS|LDSM|STSM|LDGSTS)\b[.A-Z0-9]*' | sort | uniq -c | xargs)
  echo "${source%.cu} | $output | $counts | $instructions"
done
