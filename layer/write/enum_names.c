#include "layer/write/enum_names.h"

#include <vulkan/vulkan.h>

#include "layer/base/vector.h"

// clang-format off
#define FORMAT(name) [VK_FORMAT_##name] = #name,
#define INTEGER(bits) FORMAT(bits##_UINT) FORMAT(bits##_SINT)
#define NORMAL(bits) FORMAT(bits##_UNORM) FORMAT(bits##_SNORM) INTEGER(bits)
#define BYTES(bits) NORMAL(bits) FORMAT(bits##_SRGB)
#define HALVES(bits) NORMAL(bits) FORMAT(bits##_SFLOAT)
#define WORDS(bits) INTEGER(bits) FORMAT(bits##_SFLOAT)

/* Those that drivers render to. */
static const char *const formats[] = {
    BYTES(R8) BYTES(R8G8) BYTES(R8G8B8) BYTES(B8G8R8) BYTES(R8G8B8A8) BYTES(B8G8R8A8)
    HALVES(R16) HALVES(R16G16) HALVES(R16G16B16) HALVES(R16G16B16A16)
    WORDS(R32) WORDS(R32G32) WORDS(R32G32B32) WORDS(R32G32B32A32)
    FORMAT(R4G4B4A4_UNORM_PACK16) FORMAT(B4G4R4A4_UNORM_PACK16)
    FORMAT(R5G6B5_UNORM_PACK16) FORMAT(B5G6R5_UNORM_PACK16)
    FORMAT(R5G5B5A1_UNORM_PACK16) FORMAT(B5G5R5A1_UNORM_PACK16) FORMAT(A1R5G5B5_UNORM_PACK16)
    FORMAT(A8B8G8R8_UNORM_PACK32) FORMAT(A8B8G8R8_SRGB_PACK32)
    FORMAT(A2R10G10B10_UNORM_PACK32) FORMAT(A2R10G10B10_UINT_PACK32)
    FORMAT(A2B10G10R10_UNORM_PACK32) FORMAT(A2B10G10R10_UINT_PACK32)
    FORMAT(B10G11R11_UFLOAT_PACK32) FORMAT(E5B9G9R9_UFLOAT_PACK32)
    FORMAT(D16_UNORM) FORMAT(X8_D24_UNORM_PACK32) FORMAT(D32_SFLOAT) FORMAT(S8_UINT)
    FORMAT(D16_UNORM_S8_UINT) FORMAT(D24_UNORM_S8_UINT) FORMAT(D32_SFLOAT_S8_UINT)
};
// clang-format on

const char *vk_format_name(uint32_t format)
{
    return format < COUNT_OF(formats) ? formats[format] : NULL;
}

/* The numbers in a name are the bits of its channels, apart from that after PACK. */
uint32_t vk_format_bytes(uint32_t format)
{
    const char *name = vk_format_name(format);
    uint32_t bits = 0, number = 0;
    for (; name && *name && *name != 'P'; name++) {
        bool is_digit = *name >= '0' && *name <= '9';
        bits += is_digit ? 0 : number;
        number = is_digit ? 10 * number + (uint32_t)(*name - '0') : 0;
    }
    return bits / 8;
}

const char *load_op_name(uint32_t op)
{
    static const char *const names[] = {"load", "clear", "dont_care"};
    return op < COUNT_OF(names) ? names[op] : op == VK_ATTACHMENT_LOAD_OP_NONE_EXT ? "none" : NULL;
}

const char *store_op_name(uint32_t op)
{
    static const char *const names[] = {"store", "dont_care"};
    return op < COUNT_OF(names) ? names[op] : op == VK_ATTACHMENT_STORE_OP_NONE ? "none" : NULL;
}
