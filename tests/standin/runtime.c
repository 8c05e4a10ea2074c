/* libacl_rt.so, or libascendcl.so in the old layout. */
#include <string.h>

#include "device.h"

#define CARDS 2
#define READY() do { int status = unusable(); if (status) return status; } while (0)

typedef struct {
    bool reached;
    double time_us;
} Event;

int aclInit(const char *config) {
    if (device.initialised) return fail(REPEAT_INITIALISE, "aclInit was called before");
    device = (Device){.initialised = true, .card = -1, .fault = device.fault};
    log_event("init", 0);
    return 0;
}

int aclFinalize(void) {
    log_event("finalize", standin_live());
    device.initialised = false;
    return 0;
}

const char *aclGetRecentErrMsg(void) { return take_message(); }

const char *aclrtGetSocName(void) { return chip_name(); }

int aclrtGetDeviceCount(uint32_t *count) {
    *count = CARDS;
    return 0;
}

int aclrtSetDevice(int32_t card) {
    if (!device.initialised) return fail(NOT_INITIALISED, "aclInit was not called");
    if (card < 0 || card >= CARDS) return fail(INVALID_CARD, "there is no card %d", card);
    device.card = card;
    log_event("card", card);
    return 0;
}

int aclrtResetDevice(int32_t card) {
    READY();
    if (card != device.card) return misuse("another card was reset");
    device.card = -1;
    return 0;
}

int aclrtSetSysParamOpt(int option, int64_t value) {
    if (option == 0) log_event("deterministic", value);
    return 0;
}

static int create(void **handle, Kind kind) {
    READY();
    *handle = handle_create(kind, sizeof(Event));
    return 0;
}

int aclrtCreateStream(aclrtStream *stream) { return create(stream, STREAM); }

int aclrtDestroyStream(aclrtStream stream) {
    READY();
    return handle_destroy(stream, STREAM);
}

int aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
    READY();
    if (!handle_is(stream, STREAM) || (timeout <= 0 && timeout != -1)) return misuse("a bad stream or timeout");
    return stream_drain();
}

int aclrtSynchronizeStream(aclrtStream stream) { return aclrtSynchronizeStreamWithTimeout(stream, -1); }

int aclrtMalloc(void **address, size_t size, int policy) {
    READY();
    if (!size) return misuse("0 bytes were asked for");
    *address = is_sabotaged() ? NULL : (void *)memory_allocate(size);
    return *address ? 0 : fail(OUT_OF_MEMORY, "no room for %zu bytes", size);
}

int aclrtFree(void *address) {
    READY();
    return memory_free((uintptr_t)address);
}

/* Like aclrtMemset, it does not wait for the stream. */
int aclrtMemcpy(void *target, size_t room, const void *source, size_t count, int kind) {
    READY();
    if (is_sabotaged()) return INVALID_PARAM;
    if (!count) return 0;
    if (kind == 1 || kind == 3) target = memory_on_host((uintptr_t)target, count);
    if (kind == 2 || kind == 3) source = memory_on_host((uintptr_t)source, count);
    if (!target || !source || count > room) return misuse("a copy left its allocation");
    memcpy(target, source, count);
    return 0;
}

int aclrtMemset(void *address, size_t room, int32_t value, size_t count) {
    READY();
    if (is_sabotaged()) return INVALID_PARAM;
    void *target = memory_on_host((uintptr_t)address, count);
    if (!target || count > room) return misuse("a fill left its allocation");
    memset(target, value, count);
    return 0;
}

int aclrtCreateEvent(void **event) { return create(event, EVENT); }

int aclrtDestroyEvent(void *event) {
    READY();
    return handle_destroy(event, EVENT);
}

static void reach(void *event) { *(Event *)event = (Event){true, device.clock_us}; }

int aclrtRecordEvent(Event *event, aclrtStream stream) {
    READY();
    if (!handle_is(event, EVENT) || !handle_is(stream, STREAM)) return misuse("a bad event or stream");
    event->reached = false;
    stream_enqueue(reach, event);
    return 0;
}

int aclrtEventElapsedTime(float *ms, Event *start, Event *end) {
    READY();
    if (!start->reached || !end->reached) return misuse("an event was read before the stream reached it");
    *ms = (end->time_us - start->time_us) / 1000;
    return 0;
}
