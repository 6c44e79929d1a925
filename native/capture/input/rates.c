#include "capture/input/rates.h"

enum { STEPS_MAX = 240, PAGES_MAX = PQZ_RATES_DAYS_MAX * 86400 / PQZ_PAGE_SECONDS };

void pqz_rates_add(pqz_rates *rates, pqz_time time) {
    assert(time >= 0);
    int64_t second = time / PQZ_SECOND, number = second / PQZ_PAGE_SECONDS;
    if (!rates->latest || rates->latest->number != number) {
        if ((rates->too_long = rates->pages.count > PAGES_MAX)) return;
        rates->latest =
            pqz_table_entry(&rates->pages, &number, sizeof number, sizeof(pqz_rate_page));
    }
    rates->latest->queries[second % PQZ_PAGE_SECONDS]++;
    if (!rates->queries++ || time < rates->first) rates->first = time;
    if (time > rates->last) rates->last = time;
}

void pqz_rates_json(pqz_json *json, const pqz_rates *rates) {
    if (!rates->queries) {
        pqz_json_null(json, "times");
        return;
    }
    int64_t first = rates->first / PQZ_SECOND, span = rates->last / PQZ_SECOND - first;
    int64_t step_seconds = span / STEPS_MAX + 1;
    uint64_t steps[STEPS_MAX] = {0}, peak = 0;
    const pqz_rate_page *pages = rates->pages.entries;
    for (size_t i = 0; i < rates->pages.count; i++)
        for (int at = 0; at < PQZ_PAGE_SECONDS; at++) {
            uint32_t queries = pages[i].queries[at];
            if (!queries) continue;
            steps[(pages[i].number * PQZ_PAGE_SECONDS + at - first) / step_seconds] += queries;
            peak = PQZ_MAX(peak, queries);
        }
    pqz_json_object(json, "times");
    pqz_json_uint(json, "queries", rates->queries);
    pqz_json_uint(json, "first_us", (uint64_t)rates->first);
    pqz_json_uint(json, "last_us", (uint64_t)rates->last);
    pqz_json_uint(json, "peak", peak);
    pqz_json_uint(json, "step_seconds", (uint64_t)step_seconds);
    pqz_json_array(json, "steps");
    for (int64_t step = 0; step <= span / step_seconds; step++)
        pqz_json_uint(json, NULL, steps[step]);
    pqz_json_close(json);
    pqz_json_close(json);
}
