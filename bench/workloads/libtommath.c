// Prime search, RSA, long products, roots and decimal output, in argv[1] rounds.
#include <stdio.h>
#include <stdlib.h>
#include <tommath.h>

static void require(mp_err status) {
  if (status == MP_OKAY) return;
  fprintf(stderr, "%s\n", mp_error_to_string(status));
  exit(1);
}

// Stands in for the system's entropy, so that runs repeat.
static mp_err fixed_random(void* buffer, size_t size) {
  for (size_t i = 0; i < size; ++i) ((unsigned char*)buffer)[i] = random();
  return MP_OKAY;
}

static void print(const mp_int* number) {
  static char text[8000];
  require(mp_to_radix(number, text, sizeof text, NULL, 10));
  puts(text);
}

static void rsa(void) {
  mp_int p, q, modulus, exponent, key, message;
  require(mp_init_multi(&p, &q, &modulus, &exponent, &key, &message, NULL));
  require(mp_rand(&p, 6));
  require(mp_rand(&q, 6));
  require(mp_prime_next_prime(&p, 2, 0));
  require(mp_prime_next_prime(&q, 2, 0));
  require(mp_mul(&p, &q, &modulus));
  require(mp_decr(&p));
  require(mp_decr(&q));
  require(mp_lcm(&p, &q, &key));
  mp_set(&exponent, 65537);
  require(mp_invmod(&exponent, &key, &key));
  for (int i = 0; i < 4; ++i) {
    require(mp_rand(&message, 10));
    require(mp_exptmod(&message, &exponent, &modulus, &message));
    require(mp_exptmod(&message, &key, &modulus, &message));
    print(&message);
  }
  mp_clear_multi(&p, &q, &modulus, &exponent, &key, &message, NULL);
}

static void long_arithmetic(void) {
  mp_int a, b, result;
  require(mp_init_multi(&a, &b, &result, NULL));
  require(mp_rand(&a, 130));
  require(mp_rand(&b, 100));
  require(mp_expt_u32(&a, 3, &result));
  require(mp_div(&result, &b, &result, NULL));
  require(mp_sqrt(&result, &result));
  print(&result);
  mp_clear_multi(&a, &b, &result, NULL);
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  mp_rand_source(fixed_random);
  for (int round = atoi(argv[1]); round > 0; --round) {
    rsa();
    long_arithmetic();
  }
}
