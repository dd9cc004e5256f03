#!/usr/bin/env bash
# Verifies the tracked files that the pathspecs in FILES name, one on each line, with GitHub's annotations as output.
set -eo pipefail

pathspecs=()
while IFS= read -r line; do
  if [ -n "$line" ]; then pathspecs+=("$line"); fi
done <<<"${FILES-}"
if [ ${#pathspecs[@]} -eq 0 ]; then exit 0; fi

files=()
while IFS= read -r -d '' file; do files+=("$file"); done < <(git ls-files -z -- "${pathspecs[@]}")
if [ ${#files[@]} -eq 0 ]; then
  echo "::error::no tracked file matches the input 'files'"
  exit 2
fi

flags=(--format github)
if [ "$STRICT" = true ]; then flags+=(--strict); fi
exec stablehlo-verify "${flags[@]}" -- "${files[@]}"
