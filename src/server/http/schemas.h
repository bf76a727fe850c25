/* The JSON Schemas of the OpenAPI document. */
#pragma once

#include "request/parameters.h"

/* All of them, by name: those of the files schemas.json, and those that the tables of kinds and job
 * types imply. An analysis's own file adds its columns to Row, and the schema of its detail under a
 * name that ends in "Detail". In these files, an object that states no `required` requires all its
 * properties. */
json_t *lc_schemas(void);

json_t *lc_schema_reference(const char *name);

json_t *lc_parameter_schema(const LcParameter *parameter);

/* Arrays of texts: the values of a parameter that is a choice, and the kinds of datasets. */
json_t *lc_parameter_choices(const LcParameter *parameter);
json_t *lc_kind_names(void);
