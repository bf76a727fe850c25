#include "base/embedded.h"

#include <string.h>

const LcEmbeddedFile *lc_embedded_find(const LcEmbeddedFile *files, const char *name)
{
    for (; files->name; files++)
        if (strcmp(files->name, name) == 0)
            return files;
    return NULL;
}
