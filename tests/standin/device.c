#include "device.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEVICE_BIT ((uintptr_t)1 << 54)
#define CAPACITY ((size_t)1 << 30)

Device device = {.card = -1};

typedef struct Handle {
    struct Handle *next;
    Kind kind;
    size_t size;
    unsigned char *body;
} Handle;

typedef struct Work {
    struct Work *next;
    void (*run)(void *);
    void *argument;
} Work;

static Handle *handles;
static Work *queue;
static char message[512], taken[512];
static long misuses, sabotage;

int fail(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return status;
}

const char *take_message(void) {
    strcpy(taken, message);
    message[0] = 0;
    return taken[0] ? taken : NULL;
}

int misuse(const char *what) {
    log_event("misuse", ++misuses);
    return fail(INVALID_PARAM, "misuse: %s", what);
}

void log_event(const char *event, long number) {
    const char *path = getenv("STANDIN_LOG");
    FILE *file = path ? fopen(path, "a") : NULL;
    if (!file) return;
    fprintf(file, "%ld %s %ld\n", (long)getpid(), event, number);
    fclose(file);
}

int unusable(void) {
    if (!device.initialised) return fail(NOT_INITIALISED, "aclInit was not called");
    if (device.card < 0) return fail(NO_CONTEXT, "no card is set");
    if (!device.fault) return 0;
    log_event("after_fault", device.fault);
    return fail(device.fault, "an earlier task failed");
}

bool is_sabotaged(void) {
    if (!sabotage || --sabotage) return false;
    fail(0, "sabotaged");
    return true;
}

const char *chip_name(void) { return getenv("STANDIN_CHIP") ?: "StandIn"; }

static bool read_file(const char *path, const char *format, void *value) {
    FILE *file = fopen(path, "r");
    bool found = file && fscanf(file, format, value) == 1;
    if (file) fclose(file);
    return found;
}

static bool find_binary(const char *root, char *packages, const char *separator, const char *name, long *binary) {
    char path[PATH_MAX];
    for (char *package = strtok(packages, separator); package; package = strtok(NULL, separator)) {
        snprintf(path, sizeof path, "%s%s/op_impl/%s", root, package, name);
        if (read_file(path, "%ld", binary)) return true;
    }
    return false;
}

long kernel_binary(const char *name, long built_in) {
    char packages[PATH_MAX], vendors[PATH_MAX / 2], config[PATH_MAX];
    long binary = built_in;
    snprintf(packages, sizeof packages, "%s", getenv("ASCEND_CUSTOM_OPP_PATH") ?: "");
    if (find_binary("", packages, ":", name, &binary)) return binary;
    snprintf(vendors, sizeof vendors, "%s/opp/vendors/", getenv("ASCEND_HOME_PATH"));
    snprintf(config, sizeof config, "%sconfig.ini", vendors);
    if (read_file(config, "load_priority=%999s", packages)) find_binary(vendors, packages, ",", name, &binary);
    return binary;
}

void *handle_create(Kind kind, size_t size) {
    Handle *handle = malloc(sizeof *handle);
    *handle = (Handle){handles, kind, size, aligned_alloc(64, (size + 63) / 64 * 64)};
    memset(handle->body, kind == MEMORY ? 0xCD : 0, size); /* fresh device memory holds junk */
    handles = handle;
    return handle->body;
}

static Handle **link_to(const void *body, Kind kind) {
    for (Handle **link = &handles; *link; link = &(*link)->next)
        if ((*link)->body == body && (*link)->kind == kind) return link;
    return NULL;
}

bool handle_is(const void *handle, Kind kind) { return link_to(handle, kind) != NULL; }

int handle_destroy(const void *body, Kind kind) {
    Handle **link = link_to(body, kind);
    if (!link) return misuse("a handle was freed twice, or as the wrong kind");
    Handle *handle = *link;
    *link = handle->next;
    free(handle->body);
    free(handle);
    return 0;
}

uintptr_t memory_allocate(size_t size) {
    if (size > CAPACITY) return 0;
    size_t padding = strstr(chip_name(), "950") ? 0 : 32;
    return (uintptr_t)handle_create(MEMORY, (size + 31) / 32 * 32 + padding) ^ DEVICE_BIT;
}

int memory_free(uintptr_t address) {
    if (queue) return misuse("memory was freed while work was queued");
    return handle_destroy((void *)(address ^ DEVICE_BIT), MEMORY);
}

unsigned char *memory_on_host(uintptr_t address, size_t size) {
    uintptr_t host = address ^ DEVICE_BIT;
    for (Handle *handle = handles; handle; handle = handle->next) {
        uintptr_t start = (uintptr_t)handle->body;
        if (handle->kind == MEMORY && host >= start && host + size <= start + handle->size) return (void *)host;
    }
    return NULL;
}

void stream_enqueue(void (*run)(void *), void *argument) {
    Work **end = &queue;
    while (*end) end = &(*end)->next;
    *end = malloc(sizeof **end);
    **end = (Work){NULL, run, argument};
}

int stream_drain(void) {
    while (queue) {
        Work *work = queue;
        queue = work->next;
        work->run(work->argument);
        free(work);
    }
    return device.fault;
}

size_t element_size(aclDataType dtype) {
    switch (dtype) {
    case INT8: case UINT8: case BOOL: return 1;
    case FP16: case BF16: case INT16: case UINT16: return 2;
    case FP32: case INT32: case UINT32: return 4;
    case FP64: case INT64: case UINT64: return 8;
    default: return 0;
    }
}

bool is_float(aclDataType dtype) { return dtype == FP16 || dtype == BF16 || dtype == FP32 || dtype == FP64; }

/* One element of any type. Hosts are little-endian, so the narrow members overlay the low bytes. */
typedef union {
    uint64_t bits;
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
} Element;

static Number from_half(uint64_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    Number size = exponent ? ldexpl(1024 + fraction, exponent - 25) : ldexpl(fraction, -24);
    if (exponent == 31) size = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -size : size;
}

static uint64_t to_half(Number value) {
    if (isnan(value)) return 0x7E00;
    uint64_t sign = signbit(value) ? 0x8000 : 0;
    Number size = fabsl(narrow(value, FP16, nearbyintl));
    if (size > 65504) return sign | 0x7C00;
    if (size < 0x1p-14) return sign | (uint64_t)ldexpl(size, 24);
    int exponent = ilogbl(size);
    return sign | (exponent + 15) << 10 | ((uint64_t)ldexpl(size, 10 - exponent) - 1024);
}

Number decode(const void *bytes, aclDataType dtype) {
    Element element = {0};
    memcpy(&element, bytes, element_size(dtype));
    switch (dtype) {
    case FP16: return from_half(element.bits);
    case BF16: return (Element){element.bits << 16}.f32;
    case FP32: return element.f32;
    case FP64: return element.f64;
    case INT8: return element.i8;
    case INT16: return element.i16;
    case INT32: return element.i32;
    case INT64: return element.i64;
    default: return element.bits;
    }
}

void encode(void *bytes, aclDataType dtype, Number value) {
    Element element = {0};
    switch (dtype) {
    case FP16: element.bits = to_half(value); break;
    case BF16:
        element.f32 = narrow(value, BF16, nearbyintl);
        element.bits >>= 16;
        break;
    case FP32: element.f32 = value; break;
    case FP64: element.f64 = value; break;
    case BOOL: element.bits = value != 0; break;
    default: /* integers wrap */
        value = isfinite(value) ? fmodl(truncl(value), 0x1p64L) : 0;
        element.bits = value < 0 ? -(uint64_t)-value : (uint64_t)value;
    }
    memcpy(bytes, &element, element_size(dtype));
}

Number narrow(Number value, aclDataType dtype, Number (*to_whole)(Number)) {
    if (!is_float(dtype) || !isfinite(value) || value == 0) return value;
    int fraction_bits = dtype == FP16 ? 10 : dtype == BF16 ? 7 : dtype == FP32 ? 23 : 52;
    int least_exponent = dtype == FP16 ? -14 : dtype == FP64 ? -1022 : -126;
    int exponent = ilogbl(value) < least_exponent ? least_exponent : ilogbl(value);
    return ldexpl(to_whole(ldexpl(value, fraction_bits - exponent)), exponent - fraction_bits);
}

long standin_live(void) {
    long count = 0;
    for (Handle *handle = handles; handle; handle = handle->next) count++;
    return count;
}

long standin_misuses(void) { return misuses; }

long standin_fail_after(long n) {
    long left = sabotage;
    sabotage = n;
    return left;
}
