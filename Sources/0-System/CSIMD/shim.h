// The vector operations that Swift does not reliably compile to single instructions. Each one gives the same bits on
// every processor, so none is an approximation, and none multiplies and adds, which a compiler may fuse.
#include <stdbool.h>
#include <stdint.h>

#define OPERATION static inline __attribute__((always_inline))

typedef float lamina_floats __attribute__((ext_vector_type(8)));
typedef int32_t lamina_ints __attribute__((ext_vector_type(8)));
typedef uint16_t lamina_shorts __attribute__((ext_vector_type(16)));
typedef uint16_t lamina_eight_shorts __attribute__((ext_vector_type(8)));
typedef uint8_t lamina_alphas __attribute__((ext_vector_type(8)));
typedef uint32_t lamina_products __attribute__((ext_vector_type(16)));
typedef uint64_t lamina_pairs __attribute__((ext_vector_type(4)));
typedef uint64_t lamina_square __attribute__((ext_vector_type(8)));
typedef uint64_t lamina_two_rows __attribute__((ext_vector_type(2)));
typedef uint8_t lamina_eight_bytes __attribute__((ext_vector_type(8), aligned(1)));
typedef uint8_t lamina_sixteen_bytes __attribute__((ext_vector_type(16), aligned(1)));

OPERATION lamina_floats lamina_all_floats(float value) { return value; }
OPERATION lamina_floats lamina_sum(lamina_floats a, lamina_floats b) { return a + b; }
OPERATION lamina_floats lamina_difference(lamina_floats a, lamina_floats b) { return a - b; }
OPERATION lamina_floats lamina_product(lamina_floats a, lamina_floats b) { return a * b; }
OPERATION lamina_floats lamina_quotient(lamina_floats a, lamina_floats b) { return a / b; }
OPERATION lamina_floats lamina_square_root(lamina_floats a) { return __builtin_elementwise_sqrt(a); }
OPERATION lamina_floats lamina_magnitude(lamina_floats a) { return __builtin_elementwise_abs(a); }
OPERATION lamina_floats lamina_minimum(lamina_floats a, lamina_floats b) { return a < b ? a : b; }
OPERATION lamina_floats lamina_maximum(lamina_floats a, lamina_floats b) { return a > b ? a : b; }
OPERATION lamina_ints lamina_is_less(lamina_floats a, lamina_floats b) { return a < b; }
OPERATION lamina_floats lamina_select(lamina_ints mask, lamina_floats a, lamina_floats b) { return mask ? a : b; }
OPERATION lamina_ints lamina_truncate(lamina_floats a) { return __builtin_convertvector(a, lamina_ints); }
OPERATION lamina_floats lamina_to_floats(lamina_ints a) { return __builtin_convertvector(a, lamina_floats); }

OPERATION lamina_ints lamina_widen_alphas(lamina_alphas a) { return __builtin_convertvector(a, lamina_ints); }
OPERATION lamina_ints lamina_all_ints(int32_t value) { return value; }
OPERATION lamina_ints lamina_and_ints(lamina_ints a, lamina_ints b) { return a & b; }
OPERATION lamina_ints lamina_or_ints(lamina_ints a, lamina_ints b) { return a | b; }
OPERATION lamina_ints lamina_shift_ints_left(lamina_ints a, int32_t bits) { return a << bits; }
OPERATION lamina_ints lamina_shift_ints_right(lamina_ints a, int32_t bits) { return a >> bits; }
OPERATION lamina_ints lamina_is_less_ints(lamina_ints a, lamina_ints b) { return a < b; }
OPERATION lamina_eight_shorts lamina_narrow(lamina_ints a) { return __builtin_convertvector(a, lamina_eight_shorts); }

OPERATION lamina_shorts lamina_all_shorts(uint16_t value) { return value; }
OPERATION lamina_shorts lamina_and(lamina_shorts a, lamina_shorts b) { return a & b; }
OPERATION lamina_shorts lamina_or(lamina_shorts a, lamina_shorts b) { return a | b; }
OPERATION lamina_shorts lamina_not(lamina_shorts a) { return ~a; }
OPERATION lamina_shorts lamina_shift_left(lamina_shorts a, uint16_t bits) { return a << bits; }
OPERATION lamina_shorts lamina_shift_right(lamina_shorts a, uint16_t bits) { return a >> bits; }
OPERATION lamina_shorts lamina_add_saturating(lamina_shorts a, lamina_shorts b) {
  return __builtin_elementwise_add_sat(a, b);
}
OPERATION lamina_shorts lamina_subtract_saturating(lamina_shorts a, lamina_shorts b) {
  return __builtin_elementwise_sub_sat(a, b);
}
// For x86 the compiler misses the instruction as soon as it has moved one operand out of a loop.
OPERATION lamina_shorts lamina_multiply_high(lamina_shorts a, lamina_shorts b) {
#if defined(__AVX2__)
  return __builtin_ia32_pmulhuw256(a, b);
#elif defined(__SSE2__)
  return (lamina_shorts)__builtin_shufflevector(__builtin_ia32_pmulhuw128(a.lo, b.lo),
      __builtin_ia32_pmulhuw128(a.hi, b.hi), 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
#else
  lamina_products products = __builtin_convertvector(a, lamina_products) * __builtin_convertvector(b, lamina_products);
  return __builtin_convertvector(products >> 16, lamina_shorts);
#endif
}
OPERATION lamina_shorts lamina_repeat_even(lamina_shorts a) {
  return __builtin_shufflevector(a, a, 0, 0, 2, 2, 4, 4, 6, 6, 8, 8, 10, 10, 12, 12, 14, 14);
}
OPERATION lamina_shorts lamina_repeat_odd(lamina_shorts a) {
  return __builtin_shufflevector(a, a, 1, 1, 3, 3, 5, 5, 7, 7, 9, 9, 11, 11, 13, 13, 15, 15);
}

// `a` holds the pairs 0, 1, 4 and 5, and `b` the others, since AVX2 shuffles fastest within each half of a register.
OPERATION lamina_ints lamina_first_of_pairs(lamina_pairs a, lamina_pairs b) {
  return __builtin_shufflevector((lamina_ints)a, (lamina_ints)b, 0, 2, 8, 10, 4, 6, 12, 14);
}
OPERATION lamina_ints lamina_second_of_pairs(lamina_pairs a, lamina_pairs b) {
  return __builtin_shufflevector((lamina_ints)a, (lamina_ints)b, 1, 3, 9, 11, 5, 7, 13, 15);
}

OPERATION lamina_ints lamina_interleave_first(lamina_ints a, lamina_ints b) {
  return __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}
OPERATION lamina_ints lamina_interleave_last(lamina_ints a, lamina_ints b) {
  return __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}

// Each reads so many bytes, from any address.
OPERATION lamina_ints lamina_widen_eight(const void *bytes) {
  return __builtin_convertvector(*(const lamina_eight_bytes *)bytes, lamina_ints);
}
OPERATION lamina_shorts lamina_widen_sixteen(const void *bytes) {
  return __builtin_convertvector(*(const lamina_sixteen_bytes *)bytes, lamina_shorts);
}

// Writes the columns of a square of 8 by 8 bytes as rows. Interleaving its halves three times puts them in that order.
OPERATION void lamina_store_transposed(lamina_square square, void *target, long stride) {
  lamina_sixteen_bytes rows[4] = {(lamina_sixteen_bytes)square.s01, (lamina_sixteen_bytes)square.s23,
      (lamina_sixteen_bytes)square.s45, (lamina_sixteen_bytes)square.s67};
#pragma unroll
  for (int round = 0; round < 3; round++) {
    lamina_sixteen_bytes a = rows[0], b = rows[1], c = rows[2], d = rows[3];
    rows[0] = __builtin_shufflevector(a, c, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    rows[1] = __builtin_shufflevector(a, c, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    rows[2] = __builtin_shufflevector(b, d, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    rows[3] = __builtin_shufflevector(b, d, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
  }
#pragma unroll
  for (int row = 0; row < 8; row++) {
    uint64_t bytes = ((lamina_two_rows)rows[row / 2])[row % 2];
    __builtin_memcpy((char *)target + row * stride, &bytes, sizeof bytes);
  }
}

// The address need not be valid.
OPERATION void lamina_prefetch(const void *address) { __builtin_prefetch(address); }
// Writes past the cache, to an address that is a multiple of the vector's size.
OPERATION void lamina_stream(lamina_shorts a, void *address) { __builtin_nontemporal_store(a, (lamina_shorts *)address); }

#ifdef __x86_64__
OPERATION void lamina_finish_streaming(void) { __builtin_ia32_sfence(); }
OPERATION bool lamina_has_avx2(void) { return __builtin_cpu_supports("avx2"); }
#else
OPERATION void lamina_finish_streaming(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
#endif

#undef OPERATION
