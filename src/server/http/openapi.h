/* The OpenAPI 3.1 document, made from the route table. */
#pragma once

#include "base/json.h"

json_t *lc_openapi_document(void);
