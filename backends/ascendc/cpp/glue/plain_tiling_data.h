// For a tiling header that the kernel includes too: there it gives the plain struct, laid out as on the host.
#pragma once

#define BEGIN_TILING_DATA_DEF(name) struct alignas(8) name {
#define TILING_DATA_FIELD_DEF(type, field) type field;
#define TILING_DATA_FIELD_DEF_ARR(type, length, field) type field[length];
#define TILING_DATA_FIELD_DEF_STRUCT(type, field) alignas(8) type field;
#define END_TILING_DATA_DEF \
    }                       \
    ;
#define REGISTER_TILING_DATA_CLASS(owner, name)
