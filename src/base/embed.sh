#!/usr/bin/env bash
# embed.sh ARRAY MARK FILE...: prints C that defines the files as an array of LcEmbeddedFile. Each
# is named by what follows the last MARK in its path.
set -euo pipefail

echo '#include "base/embedded.h"'
echo "const LcEmbeddedFile $1[] = {"
for file in "${@:3}"; do
    path=/$file
    echo "{\"${path##*"$2"}\", $(wc -c <"$file"), \"\""
    od -An -v -tx1 "$file" | sed 's/ /\\x/g; s/.*/"&"/'
    echo '},'
done
echo '{NULL}};'
