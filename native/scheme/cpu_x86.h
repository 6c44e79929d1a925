/* The part of cpu.c that is particular to x86-64: its levels, and what each one hides. */
#pragma once

#include <cpuid.h>

#define HIDE_AVX512 "glibc.cpu.hwcaps=-AVX512F,-AVX512CD,-AVX512BW,-AVX512DQ,-AVX512VL"

/* OpenSSL's masks are CPUID 1 (ECX:EDX) and CPUID 7 (ECX:EBX). v2 hides AVX, FMA, AES-NI,
 * PCLMULQDQ, AVX2, BMI, ADX and SHA: none is part of the level. v3 hides AVX-512, VAES, GFNI and
 * VPCLMULQDQ, and keeps AES-NI and SHA where the CPU has them, as real v3 machines do. */
static const cpu_level levels[] = {
    {"x86-64-v2", "~0x1200100200000000:~0xfffffffff02b0128",
     HIDE_AVX512 ",-AVX,-AVX2,-FMA,-BMI1,-BMI2,-AVX_Fast_Unaligned_Load"},
    {"x86-64-v3", "~0x0:~0x00005f42dc230000", HIDE_AVX512},
    {"x86-64-v4", NULL, NULL},
};

static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

/* How many of `levels` this CPU and its kernel can run, by the x86-64 psABI's lists. */
static size_t count_levels(void) {
    unsigned eax, ebx = 0, ecx = 0, edx, basic = 0, extended = 0, saved = 0;
    __get_cpuid(1, &eax, &ebx, &basic, &edx);
    __get_cpuid(0x80000001, &eax, &ebx, &extended, &edx);
    if (!__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx)) ebx = 0;
    if (basic & bit_OSXSAVE) __asm__ volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));

    if (!has_all(basic,
                 bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_CMPXCHG16B) ||
        !has_all(extended, bit_LAHF_LM))
        return 0;
    if (!has_all(basic, bit_AVX | bit_FMA | bit_F16C | bit_MOVBE) ||
        !has_all(ebx, bit_AVX2 | bit_BMI | bit_BMI2) || !has_all(extended, bit_LZCNT) ||
        !has_all(saved, 0x06))
        return 1;
    if (!has_all(ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL) ||
        !has_all(saved, 0xe0))
        return 2;
    return 3;
}

/* Whether the selected level, which is v2 or v3, must hide this extension from liboqs. */
static bool is_hidden(OQS_CPU_EXT extension) {
    if (selected == &levels[1])
        return extension == OQS_CPU_EXT_AVX512 || extension == OQS_CPU_EXT_VPCLMULQDQ;
    return extension != OQS_CPU_EXT_INIT && extension != OQS_CPU_EXT_POPCNT &&
           extension != OQS_CPU_EXT_SSE && extension != OQS_CPU_EXT_SSE2 &&
           extension != OQS_CPU_EXT_SSE3;
}
