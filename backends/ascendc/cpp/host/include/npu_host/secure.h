// The bounds-checked C functions of securec.h.
#pragma once

#include <cstdarg>
#include <cstddef>

#define EOK 0
#define SECUREC_MEM_MAX_LEN 0x7FFFFFFFUL
using errno_t = int;

errno_t memset_s(void* target, size_t capacity, int byte, size_t count);
errno_t memcpy_s(void* target, size_t capacity, const void* source, size_t count);
errno_t memmove_s(void* target, size_t capacity, const void* source, size_t count);
errno_t strcpy_s(char* target, size_t capacity, const char* source);
errno_t strncpy_s(char* target, size_t capacity, const char* source, size_t count);
errno_t strcat_s(char* target, size_t capacity, const char* source);
int sprintf_s(char* target, size_t capacity, const char* format, ...);
int snprintf_s(char* target, size_t capacity, size_t count, const char* format, ...);
int vsnprintf_s(char* target, size_t capacity, size_t count, const char* format, va_list arguments);
