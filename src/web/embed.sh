#!/usr/bin/env bash
# embed.sh ARRAY FILE...: prints C that defines the files as an array of LcEmbeddedFile.
set -euo pipefail

echo '#include "server/http/embedded.h"'
echo "const LcEmbeddedFile $1[] = {"
for file in "${@:2}"; do
    echo "{\"${file##*/}\", $(wc -c <"$file"), \"\""
    od -An -v -tx1 "$file" | sed 's/ /\\x/g; s/.*/"&"/'
    echo '},'
done
echo '{NULL}};'
