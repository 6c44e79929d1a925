#include "dnssec/schedule.h"

#include <math.h>
#include <stdlib.h>

#include "util/pool.h"
#include "util/run.h"

/* A slice is short enough that threads finish together, and long enough to hide handing it out. */
static const double slice_seconds = 200e-6;
/* A block bounds both memory and the time for which others wait for the host. */
static const double block_seconds = 0.5;
enum { BLOCK_BYTES = 8 << 20, STEP_MAX = 64, SLICES_PER_THREAD = 16 };
/* About what an item costs apart from its signatures. */
static const double item_seconds = 0.5e-6;
enum { ITEM_BYTES = 256 };

pqz_schedule pqz_schedule_zone(const pqz_chain *chain, pqz_cost cost) {
    pqz_schedule schedule = {.items = pqz_item_count(chain), .rrsets = chain->signed_rrsets};
    double threads = pqz_threads(), density = (double)schedule.rrsets / schedule.items;
    double per_item = fmax(1, density); /* even a sparse zone has dense stretches */
    double step = fmin(slice_seconds / (cost.sign_seconds * per_item),
                       schedule.items / (threads * SLICES_PER_THREAD));
    schedule.step = (uint32_t)fmax(1, fmin(step, STEP_MAX));
    schedule.slices = 1 + (schedule.items - 1 + schedule.step - 1) / schedule.step;
    /* Threads wait for each other at the end of a block, so even with a slow scheme each thread
     * gets several slices. */
    double rrsets = threads * fmax(block_seconds / (cost.sign_seconds + cost.verify_seconds),
                                   SLICES_PER_THREAD * per_item);
    double items =
        fmin(rrsets / density, BLOCK_BYTES / per_item / (double)(cost.rrsig_bytes + ITEM_BYTES));
    schedule.slices_per_block = (uint32_t)fmax(items / schedule.step, threads * SLICES_PER_THREAD);
    return schedule;
}

pqz_slice pqz_schedule_slice(const pqz_schedule *schedule, uint32_t index) {
    if (schedule->sample) return schedule->sample[index];
    if (index == 0) return (pqz_slice){.end = 1};
    uint32_t begin = 1 + (index - 1) * schedule->step;
    return (pqz_slice){begin, PQZ_MIN(begin + schedule->step, schedule->items), 0};
}

/* Does one step of a Fisher-Yates shuffle, and returns the slice drawn. `moved` holds a slice's
 * index plus one, or zero where the slice has not moved, so that most of its pages are never
 * touched. */
static uint32_t draw(uint32_t *moved, uint32_t drawn, uint32_t pick) {
    uint32_t slice = moved[pick] ? moved[pick] - 1 : pick;
    moved[pick] = moved[drawn] ? moved[drawn] : drawn + 1;
    return slice;
}

pqz_schedule pqz_schedule_sample(const pqz_chain *chain, pqz_cost cost, double seconds,
                                 uint64_t seed, bool with_apex) {
    pqz_schedule zone = pqz_schedule_zone(chain, cost);
    pqz_schedule sample = {.slices_per_block = zone.slices_per_block, .step = zone.step};
    uint32_t *moved = pqz_alloc(zone.slices, sizeof *moved);
    pqz_buf slices = {0};
    for (; sample.slices < zone.slices; sample.slices++) {
        double work =
            sample.rrsets * (cost.sign_seconds + cost.verify_seconds) + sample.items * item_seconds;
        if (work >= seconds * pqz_threads() && sample.rrsets >= 2 * pqz_threads() &&
            sample.slices > 2 * pqz_threads())
            break;
        uint32_t pick =
            sample.slices + (uint32_t)(pqz_random(&seed) % (zone.slices - sample.slices));
        if (with_apex && sample.slices == 0) pick = 0;
        pqz_slice slice = pqz_schedule_slice(&zone, draw(moved, sample.slices, pick));
        uint32_t first_id = pqz_item_first_id(chain, slice.begin);
        slice.id_shift = sample.rrsets - first_id;
        sample.rrsets += pqz_item_first_id(chain, slice.end) - first_id;
        sample.items += slice.end - slice.begin;
        pqz_buf_add(&slices, &slice, sizeof slice);
    }
    free(moved);
    sample.sample = (pqz_slice *)slices.data;
    return sample;
}
