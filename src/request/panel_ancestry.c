#include "request/panel_ancestry.h"

#include "locinet/calls.h"

#include <math.h>

enum {
    FEWEST_VARIANTS = 100,
    MOST_VARIANTS = 2000,
};

/* Within a continent it stays below this, and between continents it is several times as much. */
static const double MAX_DISTANCE = 0.015;

/* Minor allele frequencies need no agreement on which allele a column counts. */
bool lc_compare_ancestry(const LcGenotypes *panel, const LcStudyFrequency *frequencies,
                         size_t count, const char *study_name, LcReport *report, GError **error)
{
    size_t n_samples = panel->samples.count, n_compared = 0;
    g_autofree uint32_t *samples = g_new(uint32_t, n_samples);
    for (uint32_t i = 0; i < n_samples; i++)
        samples[i] = i;
    g_autoptr(LcBlockReader) reader =
        lc_block_reader_new((LcSampleSubset){panel, samples, n_samples}, 1, error);
    if (!reader)
        return false;
    double between = 0, total = 0, difference = 0;
    for (size_t i = 0; i < count; i += count / MOST_VARIANTS + 1) {
        const LcCalls *calls =
            lc_block_reader_read(reader, &frequencies[i].variant, 1, NULL, error);
        if (!calls)
            return false;
        LcCallCounts counts = lc_count_calls(lc_calls_row(calls, 0), n_samples);
        double n_called = (double)n_samples - counts.of[LC_CALL_MISSING];
        if (n_called < 2)
            continue;
        double in_panel = lc_minor_allele_frequency(counts);
        double in_study = fmin(frequencies[i].frequency, 1 - frequencies[i].frequency);
        /* Less the panel's own sampling variance, which is greatest for inbred lines. */
        between += pow(in_panel - in_study, 2) - in_panel * (1 - in_panel) / (n_called - 1);
        total += in_panel * (1 - in_study) + in_study * (1 - in_panel);
        difference += fabs(in_panel - in_study);
        n_compared++;
    }
    if (n_compared < FEWEST_VARIANTS || total == 0)
        return true;
    double distance = fmax(between / total, 0);
    lc_report_number(report, "frequency_distance", round(1e4 * distance) / 1e4);
    if (distance > MAX_DISTANCE)
        lc_report_warn(report, "ancestry_differs",
                       "the minor allele frequencies of %s differ from the panel's by %.2f on "
                       "average, so the panel seems to be of another ancestry; its LD then gives "
                       "wrong p-values, so use a panel of the study's ancestry, as a human "
                       "reference has with -afr, -amr, -eas or -sas after its name",
                       study_name, difference / (double)n_compared);
    return true;
}
