#include "request/plotting.h"

#include "analyses/list.h"
#include "server/http/file_names.h"
#include "server/http/handlers.h"
#include "server/http/results.h"
#include "server/store/result_source.h"

/* Names are escaped, so a plot holds nothing that could run. This is for a browser that opens one
 * all the same, with the page's origin. */
#define INERT_POLICY "default-src 'none'; sandbox"

bool lc_handle_list_plots(LcCall *call, GError **error)
{
    g_autoptr(json_t) job = lc_call_succeeded_job(call, error);
    const LcJobType *type = job ? lc_job_type_find(lc_text_at(job, "type"), error) : NULL;
    g_autoptr(LcResult) result = type ? lc_call_open_result(call, error) : NULL;
    if (!result)
        return false;
    LcTableSource source = lc_result_source(result);
    g_autoptr(GPtrArray) traits = lc_summary_traits(json_object_get(job, "summary"));
    json_t *names = json_array();
    for (guint t = 0; t < traits->len; t++)
        json_array_append_new(names, json_string(traits->pdata[t]));
    return lc_call_answer_json(
        call, json_pack("{s:o, s:o}", "plots", lc_plot_list(type, &source), "traits", names));
}

/* The plot that a name such as "network.graphml" means; also gives that format. */
static const LcPlot *find_plot(const LcJobType *type, const char *name, const char **found_format,
                               GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const LcPlot *const *plot = type->plots; plot && *plot; plot++) {
        for (const char *const *format = lc_plot_formats(*plot); *format; format++) {
            g_autofree char *spelled = g_strjoin(".", (*plot)->name, *format, NULL);
            *found_format = *format;
            if (g_str_equal(name, spelled))
                return *plot;
            g_string_append_printf(known, "%s%s", known->len > 0 ? ", " : "", spelled);
        }
    }
    lc_refuse(error, LC_NOT_FOUND, "the job has no plot \"%.200s\"; it has %s", name,
              known->len > 0 ? known->str : "none");
    return NULL;
}

/* Without a `trait`, it is the job's first. */
static bool choose_trait(const LcCall *call, const json_t *job, const LcPlot *plot,
                         const char **trait, GError **error)
{
    *trait = lc_text_at(call->query, "trait");
    if (!plot->is_per_trait)
        return !*trait ||
               lc_fail(error, LC_ERROR_USAGE, "the plot %s takes no 'trait'", call->name);
    g_autoptr(GPtrArray) traits = lc_summary_traits(json_object_get(job, "summary"));
    if (!*trait && traits->len > 0)
        *trait = traits->pdata[0];
    return lc_call_check_trait(call, job, error);
}

static bool check_possible(const LcPlot *plot, const LcTableSource *source, GError **error)
{
    if (lc_plot_is_possible(plot, source))
        return true;
    if (plot->needs_input)
        return lc_refuse(error, LC_CONFLICT,
                         "this plot needs the input '%s', which the job did not have",
                         plot->needs_input);
    return lc_refuse(error, LC_CONFLICT,
                     "an earlier locinet stored this result without the table %s, which this plot "
                     "needs; run the job again to get it",
                     plot->needs);
}

static GString *make_plot(const LcCall *call, const LcPlot *plot, const char *format,
                          const char *trait, GError **error)
{
    g_autoptr(LcResult) result = lc_call_open_result(call, error);
    if (!result)
        return NULL;
    LcTableSource source = lc_result_source(result);
    if (!check_possible(plot, &source, error))
        return NULL;
    const json_t *top = json_object_get(call->query, "top");
    LcPlotRequest request = {
        &source, trait, json_is_integer(top) ? (size_t)json_integer_value(top) : plot->default_top};
    return lc_plot_make(plot, format, &request, error);
}

bool lc_handle_get_plot(LcCall *call, GError **error)
{
    g_autoptr(json_t) job = lc_call_succeeded_job(call, error);
    const LcJobType *type = job ? lc_job_type_find(lc_text_at(job, "type"), error) : NULL;
    const char *format = NULL, *trait = NULL;
    const LcPlot *plot = type ? find_plot(type, call->name, &format, error) : NULL;
    if (!plot || !choose_trait(call, job, plot, &trait, error))
        return false;
    GString *content = make_plot(call, plot, format, trait, error);
    if (!content)
        return false;
    size_t size = content->len;
    lc_call_answer(call, MHD_HTTP_OK,
                   g_str_equal(format, "svg") ? "image/svg+xml" : "application/graphml+xml",
                   MHD_create_response_from_buffer_with_free_callback(
                       size, g_string_free(content, false), g_free));
    lc_call_add_header(call, MHD_HTTP_HEADER_CONTENT_SECURITY_POLICY, INERT_POLICY);
    lc_call_name_file(call, "inline", job, trait, call->name);
    return true;
}
