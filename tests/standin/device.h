/* The simulated device that the stand-in's libraries share: memory, handles, one stream and a clock. */
#ifndef DEVICE_H
#define DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MAX_RANK 12
#define MAX_ITEMS 64

enum {
    INVALID_PARAM = 100000,
    NOT_INITIALISED = 100001,
    REPEAT_INITIALISE = 100002,
    INVALID_CARD = 107001,
    NO_CONTEXT = 107002,
    PARAM_NULLPTR = 161001,
    PARAM_INVALID = 161002,
    OUT_OF_MEMORY = 207001,
    VECTOR_CORE_EXCEPTION = 507035,
    INNER = 561000,
    INNER_NULLPTR = 561103,
};

typedef enum {
    FP32 = 0,
    FP16 = 1,
    INT8 = 2,
    INT32 = 3,
    UINT8 = 4,
    INT16 = 6,
    UINT16 = 7,
    UINT32 = 8,
    INT64 = 9,
    UINT64 = 10,
    FP64 = 11,
    BOOL = 12,
    BF16 = 27,
} aclDataType;

enum { FORMAT_NCHW = 0, FORMAT_ND = 2, FORMAT_NZ = 29, FORMAT_NCDHW = 30, FORMAT_NCL = 47 };

/* Holds every supported element exactly, 64-bit integers included. */
typedef long double Number;
typedef int32_t aclnnStatus;
typedef void* aclrtStream;

typedef struct {
    int rank, storage_rank, format;
    aclDataType dtype;
    int64_t dims[MAX_RANK], strides[MAX_RANK], storage_dims[MAX_RANK], offset;
    uintptr_t address;
} aclTensor;

typedef struct {
    aclDataType dtype;
    Number value;
} aclScalar;

typedef struct {
    uint64_t size;
    Number items[MAX_ITEMS];
} aclIntArray, aclFloatArray, aclBoolArray;

typedef struct {
    uint64_t size;
    const aclTensor* items[MAX_ITEMS];
} aclTensorList;

typedef struct {
    uint64_t size;
    const aclScalar* items[MAX_ITEMS];
} aclScalarList;

typedef enum {
    TENSOR,
    TENSOR_LIST,
    SCALAR,
    SCALAR_LIST,
    INT_ARRAY,
    FLOAT_ARRAY,
    BOOL_ARRAY,
    EXECUTOR,
    STREAM,
    EVENT,
    MEMORY,
} Kind;

typedef struct {
    bool initialised;
    int card;  /* -1 without a context */
    int fault; /* once set, every later call returns it */
    long launches;
    double clock_us;
} Device;

extern Device device;

/* Sets the text of aclGetRecentErrMsg, and returns the status. */
int fail(int status, const char* format, ...);
const char* take_message(void);
/* Like fail, for what a right caller never does. It is counted. */
int misuse(const char* what);
/* Appends "PID event number" to the file that STANDIN_LOG names. */
void log_event(const char* event, long number);
/* 0, or why a call that needs a working card must fail. */
int unusable(void);
/* Whether this is the call that standin_fail_after asked to fail. */
bool is_sabotaged(void);

/* STANDIN_CHIP, where it is set. */
const char* chip_name(void);
/* The number in a package's file op_impl/NAME, which stands for its kernel binary; `built_in` where none is found.
 * As in CANN, only the packages in ASCEND_CUSTOM_OPP_PATH and in vendors/config.ini are searched. */
long kernel_binary(const char* name, long built_in);

void* handle_create(Kind kind, size_t size);
bool handle_is(const void* handle, Kind kind);
int handle_destroy(const void* handle, Kind kind);

/* Device addresses lie outside the host's address space, so that reading one crashes. 0 is failure. */
uintptr_t memory_allocate(size_t size);
int memory_free(uintptr_t address);
/* NULL unless the range lies in one allocation. */
unsigned char* memory_on_host(uintptr_t address, size_t size);

void stream_enqueue(void (*work)(void*), void* argument);
int stream_drain(void);

size_t element_size(aclDataType dtype); /* 0 for an unsupported type */
bool is_float(aclDataType dtype);
Number decode(const void* bytes, aclDataType dtype);
void encode(void* bytes, aclDataType dtype, Number value);
/* To the precision of a float type, by nearbyintl or truncl. */
Number narrow(Number value, aclDataType dtype, Number (*to_whole)(Number));

/* For tests. */
long standin_live(void);
long standin_misuses(void);
/* Fails the n-th coming call that creates, copies or launches; 0 none. Returns what was left of the last order. */
long standin_fail_after(long n);

#endif
