#include "request/plotting.h"

#include "analyses/list.h"
#include "server/http/handlers.h"
#include "server/http/results.h"
#include "server/store/result_source.h"

/* Names are escaped, so a plot holds nothing that could run. This is for a browser that opens one
 * all the same, with the page's origin. */
#define INERT_POLICY "default-src 'none'; sandbox"

static json_t *texts_as_json(const char *const *texts, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_string(texts[i]));
    return array;
}

static json_t *describe_plot(const LcPlot *plot)
{
    const char *const *formats = lc_plot_formats(plot);
    return json_pack("{s:s, s:s, s:o, s:b}", "name", plot->name, "title", plot->title, "formats",
                     texts_as_json(formats, g_strv_length((char **)formats)), "per_trait",
                     plot->is_per_trait);
}

bool lc_handle_list_plots(LcCall *call, GError **error)
{
    g_autoptr(json_t) job = lc_call_succeeded_job(call, error);
    const LcJobType *type = job ? lc_job_type_find(lc_text_at(job, "type"), error) : NULL;
    g_autoptr(LcResult) result = type ? lc_call_open_result(call, error) : NULL;
    if (!result)
        return false;
    LcTableSource source = lc_result_source(result);
    json_t *plots = json_array();
    for (const LcPlot *const *plot = type->plots; plot && *plot; plot++)
        if (lc_plot_is_possible(*plot, &source))
            json_array_append_new(plots, describe_plot(*plot));
    g_autoptr(GPtrArray) traits = lc_summary_traits(json_object_get(job, "summary"));
    return lc_call_answer_json(
        call, json_pack("{s:o, s:o}", "plots", plots, "traits",
                        texts_as_json((const char *const *)traits->pdata, traits->len)));
}

static bool find_file(const LcJobType *type, const char *name, LcPlotFile *file, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const LcPlot *const *plot = type->plots; plot && *plot; plot++) {
        for (const char *const *format = lc_plot_formats(*plot); *format; format++) {
            g_autofree char *spelled = g_strjoin(".", (*plot)->name, *format, NULL);
            *file = (LcPlotFile){*plot, *format};
            if (g_str_equal(name, spelled))
                return true;
            g_string_append_printf(known, "%s%s", known->len > 0 ? ", " : "", spelled);
        }
    }
    lc_refuse(error, LC_NOT_FOUND, "the job has no plot \"%.200s\"; it has %s", name,
              known->len > 0 ? known->str : "none");
    return false;
}

/* Without a `trait`, it is the job's first. */
static bool choose_trait(const LcCall *call, const json_t *job, LcPlotFile *file, GError **error)
{
    file->trait = lc_text_at(call->query, "trait");
    if (!file->plot->is_per_trait)
        return !file->trait ||
               lc_fail(error, LC_ERROR_USAGE, "the plot %s takes no 'trait'", call->name);
    g_autoptr(GPtrArray) traits = lc_summary_traits(json_object_get(job, "summary"));
    if (!file->trait && traits->len > 0)
        file->trait = traits->pdata[0];
    return lc_call_check_trait(call, job, error);
}

static GString *make_plot(const LcCall *call, const LcPlotFile *file, GError **error)
{
    g_autoptr(LcResult) result = lc_call_open_result(call, error);
    if (!result)
        return NULL;
    LcTableSource source = lc_result_source(result);
    if (!lc_plot_is_possible(file->plot, &source)) {
        lc_refuse(error, LC_CONFLICT,
                  "an earlier locinet stored this result without the table %s, which this plot "
                  "needs; run the job again to get it",
                  file->plot->needs);
        return NULL;
    }
    const json_t *top = json_object_get(call->query, "top");
    return lc_plot_make(
        file, &source,
        json_is_integer(top) ? (size_t)json_integer_value(top) : file->plot->default_top, error);
}

bool lc_handle_get_plot(LcCall *call, GError **error)
{
    g_autoptr(json_t) job = lc_call_succeeded_job(call, error);
    const LcJobType *type = job ? lc_job_type_find(lc_text_at(job, "type"), error) : NULL;
    LcPlotFile file = {0};
    if (!type || !find_file(type, call->name, &file, error) ||
        !choose_trait(call, job, &file, error))
        return false;
    GString *content = make_plot(call, &file, error);
    if (!content)
        return false;
    size_t size = content->len;
    lc_call_answer(call, MHD_HTTP_OK,
                   g_str_equal(file.format, "svg") ? "image/svg+xml" : "application/graphml+xml",
                   MHD_create_response_from_buffer_with_free_callback(
                       size, g_string_free(content, false), g_free));
    lc_call_add_header(call, MHD_HTTP_HEADER_CONTENT_SECURITY_POLICY, INERT_POLICY);
    return true;
}
